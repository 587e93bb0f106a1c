import { relativePath } from "../base/paths.js";
import { counted, listed, suggestion } from "../base/phrases.js";
import { InputError } from "../base/problems.js";
import { type CompareOptions, openProject, requireReleased } from "../check/open.js";
import { applyRules, inOrder } from "../check/rules/rule.js";
import { everyWord } from "../contract/contract.js";
import { type FindingParts, hasErrors } from "../contract/findings.js";
import type { Project } from "../contract/project.js";
import { goneBuilds } from "./fleet/gone.js";
import { askedLacksOf, lackCounter } from "./fleet/lacks.js";
import { measureRollout, parseMinimum, type Rollout, shortfalls } from "./fleet/rollout.js";
import { type Claim, type Fleet, headcount } from "./fleet/roster.js";
import { lackingAgents, versionRows, wordRow } from "./fleet/rows.js";
import type { WordViews } from "./fleet/views.js";
import { exportName, type ReadOptions, readExports } from "./read/exports.js";
import { numberReader } from "./read/stored-number.js";
import { foldNotes } from "./report/notes.js";
import type { DriftReport } from "./report/report.js";
import { fleetBehind } from "./rules/fleet-behind.js";
import { futureSeen } from "./rules/future-seen.js";
import { FLEET_RULES } from "./rules/index.js";
import { otherSide } from "./rules/other-side.js";
import { viewFleet } from "./view-fleet.js";

export interface DriftOptions extends CompareOptions, ReadOptions {
  /** Such as `30d`, the default. An agent with no record this recent is unseen. */
  maxAge?: string;
  /** A word that every agent must have. */
  retire?: string;
  /** Asks for the share of agents that have all these words. */
  words?: string[];
  /** With `words`: the lowest share that passes, such as `"95%"` or 95. */
  min?: string | number;
  /** For people to read: each thing is said once, and long lists are cut. */
  isBrief?: boolean;
}

/** What a brief report keeps. */
const MOST_VERSIONS = 60;
const MOST_AGENTS = 50;

const MINUTES: Record<string, number> = { m: 1, h: 60, d: 1440, w: 10_080 };

function milliseconds(age: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?([mhdw])$/.exec(age) ?? [];
  const minutes = Number(count) * (MINUTES[unit] ?? 0);
  if (!(minutes > 0))
    throw new InputError(`--max-age ${age}: write a number and m, h, d or w, such as 30d.`);
  return minutes * 60_000;
}

/** The words that `--word` or `--retire` names, once they are known to make a question. */
function askedWords({ words, retire, min, by }: DriftOptions, { contract }: Project): string[] {
  if (words === undefined && (retire === undefined ? (min ?? by) : min) !== undefined) {
    const option = min === undefined ? "--by" : "--min";
    throw new InputError(`${option} needs --word, to say which words the agents must have.`);
  }
  if (words && retire !== undefined)
    throw new InputError("--word and --retire ask different questions. Give one in each run.");
  if (words?.length === 0) throw new InputError("--word needs the name of a word.");
  if (by?.trim() === "") throw new InputError("--by needs the name of a column.");
  const asked = [...new Set(words ?? (retire === undefined ? [] : [retire]))];
  const known = everyWord(contract).map(({ name }) => name);
  const unknown = asked.filter((word) => !known.includes(word));
  if (unknown.length > 0) {
    throw new InputError(
      unknown.map((word) => ({
        message: `${words ? "--word" : "--retire"} ${word}: the registry has no such word.${suggestion(word, known)}`,
      })),
    );
  }
  const reverse = asked.filter((word) => !contract.words.has(word));
  if (reverse.length > 0 && reverse.length < asked.length) {
    throw new InputError(
      `--word: platforms announce ${listed(reverse)}, and agents the rest. Ask about each side in a run of its own, with its own export.`,
    );
  }
  return asked;
}

function staleExport({ newest, future }: Fleet, maxAge: string): InputError {
  const latest =
    newest === undefined
      ? "none has a time in the past"
      : `the newest is from ${new Date(newest).toISOString()}`;
  const ahead = future ? `, but for ${counted(future.count, "record")} from the future` : "";
  return new InputError(
    `Every record is older than --max-age ${maxAge}${ahead}: ${latest}. Export the fleet again, or raise --max-age.`,
  );
}

/** Each word of the rollout, with whether it keeps a share below the minimum. */
function blamed(rollout: Rollout): Map<string, boolean> {
  const words = new Map(rollout.words.map((word) => [word, false]));
  for (const { lacks } of shortfalls(rollout)) for (const { word } of lacks) words.set(word, true);
  return words;
}

/** The records of shared ids that could turn the answer to no. */
function doubtsOf({ claims }: Fleet, rollout?: Rollout, retiring?: WordViews): Claim[] {
  if (retiring)
    return claims.filter(
      ({ standing, build }) => standing === "left out" && retiring.lackOf(build),
    );
  const values = new Set(rollout?.sharedIds?.inDoubt);
  return claims.filter(({ group }) => values.has(group ?? null));
}

/** Who lacks the words, errors in those words, and reasons to doubt the count. */
function bearsOn({ words }: Rollout, { rule, severity, word = "" }: FindingParts): boolean {
  if (rule === futureSeen.id || rule === otherSide.id) return true;
  return words.includes(word) && (severity === "error" || rule === fleetBehind.id);
}

/** Compares the registry, the released lock and the fleet. It rejects if it cannot read all three. */
export async function drift(
  paths: string[],
  options: DriftOptions = {},
): Promise<{ ok: boolean; report: DriftReport; repository?: string }> {
  const { maxAge = "30d", retire, against, by, isBrief } = options;
  const age = milliseconds(maxAge);
  const min = options.min === undefined ? undefined : parseMinimum(options.min);
  if (paths.length === 0) throw new InputError("Name an export of the fleet.");
  const project = openProject(options);
  const { cwd, registry, repository } = project.paths;
  const asked = askedWords(options, project);
  const released = requireReleased(project, against);
  if (released.status === "none" && against !== "none" && !released.history?.releases.length) {
    throw new InputError(
      `There is no released lock to read: found ${released.label}. Name one with --against, or pass --against none.`,
    );
  }
  const now = Date.now();
  const readNumber = numberReader(project.contract, asked, options.columns?.words);
  const roster = await readExports(paths, cwd, options, now, readNumber);
  const fleet = roster.close(now - age, lackCounter(project.contract, asked));
  if (fleet.isStale) throw staleExport(fleet, maxAge);

  const { builds, future, newest } = fleet;
  const { side, words, strays } = viewFleet(project, released, fleet, asked);
  const judged = words.map((view) =>
    asked.includes(view.name) ? { ...view, lackOf: askedLacksOf(side.contract, view.name) } : view,
  );
  const askedViews = asked.flatMap((word) => judged.filter(({ name }) => name === word));
  const mostListed = isBrief ? MOST_AGENTS : undefined;
  const rollout = options.words && measureRollout(askedViews, fleet, { min, by, mostListed });
  const gone = released.history ? goneBuilds(released.history, builds) : [];
  const [retiring] = retire === undefined ? [] : askedViews;
  const doubts = doubtsOf(fleet, rollout, retiring);
  const views = { doubts, words: judged, strays, gone, builds, future, isBrief, retiring: retire };
  const found = inOrder(
    applyRules(FLEET_RULES, { ...views, asked: rollout && blamed(rollout) }, side),
  );
  const findings = rollout ? found.filter((finding) => bearsOn(rollout, finding)) : found;
  const errors = (all: FindingParts[]): number =>
    all.filter(({ severity }) => severity === "error").length;

  const report: DriftReport = {
    against: released.label,
    registry: relativePath(cwd, registry),
    exports: paths.map((path) => exportName(path, cwd)),
    readAt: new Date(now).toISOString(),
    // A time that is believed may still be a little ahead.
    newest: newest === undefined ? undefined : new Date(Math.min(newest, now)).toISOString(),
    maxAge,
    undated: fleet.undated,
    superseded: fleet.superseded,
    future: future?.count,
    disputed: fleet.disputed,
    reverse: side.isReverse,
    agents: headcount(builds),
    silent: headcount(builds, "unseen"),
    words: words.map((view) => wordRow(view, builds)),
    ...versionRows(words, fleet, isBrief ? MOST_VERSIONS : undefined),
    findings: isBrief ? foldNotes(findings) : findings,
    otherErrors: errors(found) - errors(findings) || undefined,
    retire: retiring && { word: retiring.name, lacking: lackingAgents(retiring, fleet) },
    rollout,
  };
  return { ok: !hasErrors(findings), report, repository };
}
