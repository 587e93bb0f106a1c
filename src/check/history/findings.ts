// The findings of the working tree against every release.

import { derived, uniqueBy } from "../../base/collections.js";
import { listed } from "../../base/phrases.js";
import { InputError } from "../../base/problems.js";
import type { Contract } from "../../contract/contract.js";
import { type FindingParts, hasErrors } from "../../contract/findings.js";
import { type Fix, PLACEHOLDER } from "../../contract/fixes.js";
import type { Project } from "../../contract/project.js";
import { type History, isGone } from "../../contract/releases.js";
import type { Change } from "../compare/changes.js";
import { errorsBetween, isError } from "../compare/errors.js";
import { addGone } from "../rules/fixes.js";
import type { HistoryFacts } from "../rules/history.js";
import { HISTORY_RULES } from "../rules/index.js";
import { judge } from "../rules/judge.js";
import { applyRules, inOrder } from "../rules/rule.js";
import { asTree, changesAgainst, errorsIn } from "./chain.js";
import { type Ledger, ledgerOf } from "./ledger.js";
import { type OwedChanges, owedChanges } from "./owed-changes.js";
import { changeKey } from "./subjects.js";
import { onThisLine, type Running, timelinesOf, upTo } from "./timeline.js";

export function judgeHistory(project: Project, history: History): FindingParts[] {
  const findings = timelinesOf(project, history)
    .map(ledgerOf)
    .flatMap((ledger) =>
      owedChanges(ledger).flatMap((owed, index) => {
        // Some rules read no change, such as `undecided`, so the first list is always judged.
        const found = index === 0 || owed.changes.length > 0;
        return found ? findingsOf(ledger, history, owed, index === 0) : [];
      }),
    );
  const running = history.releases.filter((each) => !isGone(each) && !each.draftOf);
  const facts: HistoryFacts = {
    gone: newlyGone(project, history),
    droppedOut: history.droppedOut?.map(({ name }) => name) ?? [],
    unreadable: running
      .filter((each) => !each.contract())
      .map(({ name, problems }) => ({ name, problems: problems() })),
    drafts: hasErrors(findings)
      ? []
      : errorsOf(project, history.rebased?.()).map(({ what }) => what),
    unresolved: hasErrors(findings)
      ? history.gone.flatMap(({ key, isKnown }) => (isKnown ? [] : key))
      : [],
  };
  return inOrder([...findings, ...applyRules(HISTORY_RULES, facts, project)]);
}

/** The errors against a history, each with its sentence. `ignored` is a key of `gone` to do without. */
function errorsOf(
  project: Project,
  history: History | undefined,
  ignored?: string,
): { key: string; what: string }[] {
  const errors = (history ? timelinesOf(project, history, ignored) : []).flatMap((timeline) => {
    const { tree, project: side } = timeline;
    return owedChanges(ledgerOf(timeline))
      .flatMap(({ changes }) => changes.filter((change) => isError(change, tree)))
      .map((change) => ({
        key: changeKey(change, tree, tree),
        what: wordingOf(change, side)?.what ?? change.kind,
      }));
  });
  return uniqueBy(errors, ({ key }) => key);
}

function wordingOf(error: Change, project: Project): FindingParts | undefined {
  return judge([error], project).find(
    ({ rule, severity }) => severity === "error" && rule !== "undecided",
  );
}

/** Asking git about each of thousands of errors would take minutes, and tell nobody more. */
const MAX_TRACED = 50;

/** An error says which release it is against, and which commit brought it in if it is not new. */
function findingsOf(
  ledger: Ledger,
  history: History,
  { changes, against }: OwedChanges,
  isNearest: boolean,
): FindingParts[] {
  const { project, tree } = ledger;
  if (!against) return judge(changes, project);
  const { release, owed } = against;
  const faultsOf = derived((lock: Contract) => {
    const contract = project.isReverse ? lock.reverse : lock;
    if (!contract) return undefined;
    const errors = errorsIn(changesAgainst(ledger, owed, asTree(contract)), asTree(contract));
    return new Set(errors.map((error) => changeKey(error, contract, tree)));
  });
  const traced = changes.filter((change) => isError(change, tree)).slice(0, MAX_TRACED);
  const errors = traced.flatMap((error) => {
    const finding = wordingOf(error, project);
    if (!finding) return [];
    const key = changeKey(error, tree, tree);
    const commit = history.originOf(release.commit, (lock) => !!faultsOf(lock)?.has(key), finding);
    if (commit === undefined && isNearest) return [finding];
    const origin = { release: release.label, inheritedFrom: commit };
    if (!commit) return [{ ...finding, against: origin }];
    const gone = callGone(goneKeysFor(ledger, release, key), finding.rule);
    const advice = `${gone.title} Otherwise:\n${finding.advice}`;
    return [{ ...finding, against: origin, advice, fixes: [gone, ...finding.fixes] }];
  });
  const others = changes.filter((change) => !traced.includes(change));
  return [...errors, ...judge(others, project)];
}

/** The way out of an error that the target branch already has. */
function callGone(keys: string[], rule: string): Fix {
  const releases = keys.map((key) => key.replace(/^\.\.(.*)/, "$1 or anything before it"));
  const entries = keys.map((key) => `${JSON.stringify(key)}: ${PLACEHOLDER}`).join(", ");
  const since = ["wire-changed", "undeclared", "narrowed"].includes(rule)
    ? " Agents built since that commit are as it left them, so to undo it you may have to list those releases instead."
    : "";
  return {
    title: `If nobody runs ${listed(releases, "or")}, say so with \`gone: { ${entries} }\`.${since}`,
    edits: [addGone(keys)],
    safe: false,
  };
}

/** A longer list is given as a range. */
const MAX_KEYS = 8;

/** The keys of `gone` that take a fault away: its release, and those just before it that have it too. */
function goneKeysFor(ledger: Ledger, release: Running, fault: string): string[] {
  const { tree } = ledger;
  const names: string[] = [];
  for (const each of upTo(onThisLine(ledger), release).reverse()) {
    const errors = each === release ? undefined : errorsBetween(each.contract, tree);
    if (errors?.every((error) => changeKey(error, tree, tree) !== fault)) break;
    if (names.unshift(each.name) > MAX_KEYS) return [`..${release.name}`];
  }
  return [...new Set(names)];
}

/** The entries of `gone` that the nearest release lacks, each with the errors that it takes away. */
function newlyGone(project: Project, history: History): HistoryFacts["gone"] {
  const fresh = history.gone.filter(
    ({ key }) => !history.nearest.some((release) => release.contract()?.gone?.has(key)),
  );
  const remaining = fresh.length > 0 ? errorsOf(project, history).map(({ key }) => key) : [];
  return fresh.map(({ key, isKnown }) => {
    if (!isKnown) {
      const message = `${key} names no tag or commit in this clone. Check the spelling, or run \`git fetch --tags\`. A tag that was deleted needs no entry.`;
      throw new InputError([{ ...project.sources.registry("gone", key), message }]);
    }
    const names = history.releases.flatMap(({ name, goneBy }) =>
      goneBy.includes(key) ? name : [],
    );
    const excused = errorsOf(project, history, key).filter((each) => !remaining.includes(each.key));
    return { key, releases: [...new Set(names)], excuses: excused.map(({ what }) => what) };
  });
}
