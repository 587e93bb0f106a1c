import { groupBy } from "../base/collections.js";
import { counted, grouped, listed, visible } from "../base/phrases.js";
import { findingMarkdown, linesMarkdown } from "../check/report/markdown.js";
import { blocks, type Display, formatFinding, paint, tally } from "../check/report/text.js";
import { unwrapped } from "../contract/contract.js";
import type { FindingParts } from "../contract/findings.js";
import { versionOf } from "../contract/versions.js";
import { markdownTable, markdownText } from "../emit/markdown/syntax.js";
import type { BaselineResult, BrokenWord, Hello, Observation, SharedFailure } from "./results.js";
import { evidence } from "./rules/evidence.js";

/** How often a build's reusable adapter ended or hung after an answer, and the first such time. */
interface LostProcesses {
  isBaseline: boolean;
  count: number;
  sent: string;
  cause: string;
  logs: string[];
}

export interface VerifyReport extends Hello {
  agent: string;
  /** The words that the registry calls broken in this version. Absent where there are none. */
  broken?: BrokenWord[];
  examples: {
    ran: number;
    passed: number;
    /** They need a word that the build does not announce. */
    leftOut: number;
    /** They passed in a fresh process, and not in a reused one. Absent where there are none. */
    failedAfterReset?: number;
    /** An example that failed, and passed with no other adapter running. */
    passedAlone?: string;
  };
  /** Absent where there are none. */
  lostProcesses?: LostProcesses[];
  baseline?: BaselineResult;
  findings: FindingParts[];
}

const OUTCOMES = {
  loud: "fails loudly",
  wrong: "answers wrongly",
  right: "gets it right",
  survives: "survives, and the example asks no more",
};
const MAX_FAILURES = 5;
const MAX_DIFFERENCES = 8;

function heading({ version }: BaselineResult): string {
  return `What the baseline, ${version}, does with the words that it lacks`;
}

function details({ answer, differences }: Observation): string[] {
  return [`It ${answer}`, ...differences.slice(0, MAX_DIFFERENCES)];
}

function needless({ observations, broken = [] }: BaselineResult): string[] {
  return [...groupBy(observations, ({ word }) => word)].flatMap(([word, all]) => {
    if (!all.every(({ outcome }) => outcome === "right")) return [];
    const lesson = broken.some((each) => each.word === word)
      ? "Add one that shows how it is broken."
      : "Unless an older release does not, the word may be needless.";
    return [`The baseline gets every example of ${word} right. ${lesson}`];
  });
}

function brokenLines(build: string, version = "", broken: BrokenWord[] = []): string[] {
  const doubt = versionOf(version) ? "" : " has no number in its version, so it";
  return broken.map(
    ({ word, range, why }) =>
      `${build}${doubt} counts as lacking ${word}, which is broken in "${range}": ${unwrapped(why)}`,
  );
}

function failureLine({ sent, baseline, build, count }: SharedFailure): string {
  const answers =
    baseline === build ? `each ${build}` : `the baseline ${baseline}, and the new build ${build}`;
  return `- ${count > 1 ? `${grouped(count)} like ` : ""}${sent}: ${answers}.`;
}

function probeLines({ version, lock, probes, notCompared }: BaselineResult): string[] {
  const { ran, alone, failedInBoth, failures, unrepeated, leftOut } = probes;
  const { varying, neverSent } = notCompared;
  const some = (count: number, text: string): string[] =>
    count > 0 ? [`${grouped(count)} ${text}`] : [];
  const causes = [
    ...some(leftOut.refused, "that the gate would refuse"),
    ...some(leftOut.unknownToBaseline, "with a field that the baseline lacks and nothing names"),
    ...some(leftOut.overLimit, "past the limit of --probes"),
    ...some(leftOut.unexamined, "that differed or crashed after too many findings to look into"),
  ];
  return [
    `Sent ${counted(ran, "probe")} to it and to ${version}${failedInBoth > 0 ? `, of which ${grouped(failedInBoth)} failed in both` : ""}. Left out: ${listed(causes) || "none"}.`,
    ...failures.slice(0, MAX_FAILURES).map(failureLine),
    ...(alone > 0
      ? [`The new build alone got ${counted(alone, "probe")} that ${version} may not be sent.`]
      : []),
    ...(unrepeated.length > 0
      ? [
          `It crashed or hung once, and not twice running in fresh processes, on ${listed(unrepeated, "and", 3)}.`,
        ]
      : []),
    ...(varying.length > 0
      ? [`Not compared where they vary between runs: ${listed(varying)}.`]
      : []),
    ...(neverSent.length > 0
      ? [
          `Not compared, since the baseline never sent them: ${listed(neverSent)}.${lock ? "" : " If its release has them, name its lock with --against."}`,
        ]
      : []),
  ];
}

function lostLines({ isBaseline, count, sent, cause, logs }: LostProcesses): string[] {
  return [
    `The ${isBaseline ? "baseline" : "build"}'s adapter ended or hung after an answer ${counted(count, "time")}. That is no finding, since its reset may be at fault.`,
    `After it answered ${sent}, it ${cause}.`,
    ...evidence([], logs),
  ];
}

function summaryLines({
  findings,
  agent,
  version,
  examples,
  broken,
  baseline,
  lostProcesses = [],
}: VerifyReport): string[] {
  const { ran, passed, leftOut, failedAfterReset, passedAlone } = examples;
  const rest =
    leftOut > 0
      ? `; ${grouped(leftOut)} more ${leftOut === 1 ? "needs" : "need"} a word that it lacks`
      : "";
  return [
    `${tally(findings)} ${agent} ${version} passes ${grouped(passed)} of ${counted(ran, "example")}${rest}.`,
    ...(failedAfterReset
      ? [
          `${counted(failedAfterReset, "example")} passed only in a fresh process. See that the adapter's reset leaves no state.`,
        ]
      : []),
    ...(passedAlone
      ? [
          `The example ${passedAlone} passed when it ran again alone. If two adapters cannot run at once, pass --jobs 1.`,
        ]
      : []),
    ...(baseline ? probeLines(baseline) : ["No older build was compared."]),
    ...brokenLines(`${agent} ${version}`, version, broken),
    ...brokenLines("The baseline", baseline?.version, baseline?.broken),
    ...lostProcesses.flatMap(lostLines),
  ];
}

export function verifySummary(report: VerifyReport): string {
  return visible(summaryLines(report).join("\n"));
}

export function verifyText(report: VerifyReport, display: Display): string {
  const { baseline } = report;
  const observed = baseline?.observations.length
    ? [
        paint(display, "bold", `${heading(baseline)}:`),
        ...baseline.observations.map((each) =>
          visible(
            [
              `  ${each.word}: ${OUTCOMES[each.outcome]}`,
              `Sent ${each.sent}`,
              ...details(each),
            ].join("\n    "),
          ),
        ),
        ...needless(baseline),
      ]
    : [];
  return blocks([
    ...report.findings.map((finding) => formatFinding(finding, display)),
    ...(observed.length > 0 ? [observed.join("\n")] : []),
    verifySummary(report),
  ]);
}

export function verifyMarkdown(report: VerifyReport): string {
  const { baseline } = report;
  const observed = baseline?.observations.length
    ? [
        `### ${markdownText(heading(baseline))}`,
        markdownTable(
          ["Word", "Sent", "The baseline", "Its answer"],
          baseline.observations.map((each) => [
            ...[each.word, each.sent, OUTCOMES[each.outcome]].map(markdownText),
            details(each).map(markdownText).join("<br>"),
          ]),
        ),
        ...needless(baseline).map(markdownText),
      ]
    : [];
  return blocks([
    "## capword verify",
    ...report.findings.map(findingMarkdown),
    ...observed,
    linesMarkdown(summaryLines(report)),
  ]);
}
