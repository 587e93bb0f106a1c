import { COMMANDS } from "./commands.js";
import type { Reinstalled } from "./effects.js";
import type { Reported } from "./reports.js";
import type { Outcome, Run } from "./run.js";

export function report(ungated: Run[], gated: Run[]): string {
  const buttons = gated.map((run) => [run.announcement.version, run.buttons.join(", ") || "none"]);
  const sections = [
    `Gate off:\n\n${outcomeTable(ungated)}`,
    `Gate on:\n\n${outcomeTable(gated)}`,
    `What a page would offer:\n\n${table(["Agent", "Container buttons"], buttons)}`,
  ];
  const refusal = preventedWrongAnswer(ungated, gated);
  if (refusal) sections.push(`A refusal in full:\n\n${refusal.text}`);
  return sections.join("\n\n");
}

export function reverseReport(ungated: Reported[], gated: Reported[]): string {
  const cell = (each?: Reported): string =>
    `shows ${each?.gibibytes} GiB${each?.refusal ? ", growth held back" : ""}`;
  const rows = ungated.map((each, index) => [each.version, cell(each), cell(gated[index])]);
  return [
    "The agent reports a disk of 40 GiB, and then growth of 5:",
    table(["Platform", "Gate off", "Gate on"], rows),
    ...gated.flatMap(({ refusal }) => refusal || []),
  ].join("\n\n");
}

export function effectsReport(builds: Reinstalled[]): string {
  const rows = builds.map(({ version, reply, effects }) => [version, reply, effects.join(", ")]);
  return [
    "Two builds start a container, and then reinstall it:",
    table(["Agent", "Its reply", "What the cluster saw"], rows),
    ...builds.map(({ version, verdict }) => `capword verify, on ${version}:\n\n${verdict}`),
  ].join("\n\n");
}

/** The refusal that matters most is of a command that would have failed silently. */
function preventedWrongAnswer(ungated: Run[], gated: Run[]): Outcome | undefined {
  const before = ungated.flatMap((run) => run.outcomes);
  return gated
    .flatMap((run) => run.outcomes)
    .findLast(({ status }, index) => status === "refused" && before[index]?.status === "wrong");
}

function outcomeTable(runs: Run[]): string {
  return table(
    ["Agent", ...COMMANDS.map(({ title }) => title)],
    runs.map((run) => [run.announcement.version, ...run.outcomes.map(cell)]),
  );
}

function cell({ status, text }: Outcome): string {
  if (status === "failed") return `error: ${text}`;
  return status === "wrong" ? `wrong: ${text}` : status;
}

function table(head: string[], rows: string[][]): string {
  const widths = head.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  return [head, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${widths.map((width, column) => row[column]?.padEnd(width)).join(" | ")} |`)
    .join("\n");
}
