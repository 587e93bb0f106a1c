// The findings of the working tree against every release.
import type { Change } from "../compare/changes.js";
import { otherMeaningOfWord } from "../compare/collisions.js";
import { diff } from "../compare/diff.js";
import { diffWords } from "../compare/passes/words.js";
import type { Contract } from "../model/contract.js";
import { type FindingParts, hasErrors } from "../model/findings.js";
import type { Project } from "../model/project.js";
import type { History, Release } from "../model/releases.js";
import type { HistoryFacts } from "../rules/history.js";
import { HISTORY_RULES } from "../rules/index.js";
import { judge } from "../rules/judge.js";
import { applyRules, inOrder } from "../rules/rule.js";
import { derived, uniqueBy } from "../support/collections.js";
import { InputError } from "../support/problems.js";
import { isException } from "./disputes.js";
import { errorsAmong, faultKey, wordOf } from "./faults.js";
import { type Context, type Obligation, obligationsOf, step } from "./obligations.js";
import { otherLinesOf } from "./other-lines.js";
import { inEachDirection } from "./reverse.js";
import { collisionsAmong, isRivalled } from "./rivals.js";

/** The changes against one release, or against other lines. */
interface Owed {
  changes: Change[];
  release?: Release;
  obligation?: Obligation;
}

export interface Reckoning {
  context: Context;
  /** That of the nearest release comes first. */
  owed: Owed[];
  /** Changes against locks that may be drafts. They are only ever notes. */
  doubtful: { release: Release; changes: Change[] }[];
}

/** `ignored` is a key of `gone` to do without. */
export function reckon(project: Project, history: History, ignored?: string): Reckoning {
  const next = project.contract;
  const isGone = ({ goneBy }: Release): boolean => goneBy.some((key) => key !== ignored);
  const others = otherLinesOf(history, isGone);
  const context: Context = { project, history, isGone, contested: others.contested };
  const obligations = obligationsOf(context);
  const isReleased = (word: string): boolean =>
    [
      ...obligations.map(({ contract }) => contract),
      ...history.atHead.map((each) => each.contract()),
    ].some((lock) => lock?.words.has(word));
  const steps = obligations.map((obligation) => ({
    obligation,
    ...step(context, obligation, next),
  }));
  // Exceptions since an older release were shown when they were made, but for those of a disputed word.
  const sinceOlder = (changes: Change[]): Change[] => [
    ...errorsAmong(changes, next, project),
    ...changes.filter(
      (change) => isException(change) && obligations[0]?.disputes.words.has(wordOf(change) ?? ""),
    ),
  ];
  // A word that was released over an error, and only now has the `tightens` that excuses it.
  const isExcusedLate = (change: Change): boolean => {
    const was = change.kind === "word-added" && obligations[0]?.contract.words.get(change.word);
    return !!was && was.tightens === undefined && next.words.get(was.name)?.tightens !== undefined;
  };
  const collisions = collisionsAmong(
    steps.flatMap(({ changes }) => changes),
    obligations,
    project,
  );
  const withRelease = (change: Change): Change =>
    change.kind === "announced-already" && isReleased(change.word)
      ? { ...change, isReleased: true }
      : change;
  const owed = steps.map(({ obligation, changes }, index): Owed => {
    const shown = index === 0 || obligation.base ? changes : sinceOlder(changes);
    const own = [
      ...shown.filter((change) => change.kind !== "word-added" || !isReleased(change.word)),
      ...changes.filter(isExcusedLate),
    ];
    return {
      obligation,
      release: obligation.release,
      changes: own.filter((change) => !collisions.has(change)).map(withRelease),
    };
  });
  const older = steps
    .flatMap((each) => each.older)
    .map(({ release, changes }) => ({ release, changes: errorsAmong(changes, next, project) }));
  const isBinding = ({ release }: { release: Release }): boolean =>
    history.releases.includes(release);
  return {
    context,
    owed: [
      ...(owed.length > 0 ? owed : [{ changes: diff(undefined, next) }]),
      ...older.filter(isBinding),
      { changes: uniqueBy(collisions.values(), wordOf) },
      { changes: history.nearest.filter(isGone).flatMap((each) => droppedRanges(each, next)) },
      { changes: others.changes(obligations[0]?.contract, next) },
    ],
    doubtful: older.filter((each) => !isBinding(each)),
  };
}

/** What a gone release said of other versions still holds. */
function droppedRanges(release: Release, next: Contract): Change[] {
  const contract = release.contract();
  return contract ? diffWords(contract, next).filter(({ kind }) => kind === "broken-dropped") : [];
}

export function judgeHistory(project: Project, history: History): FindingParts[] {
  const reckonings = inEachDirection(project, history, reckon);
  const findings = reckonings.flatMap(({ context, owed }) =>
    owed.flatMap((each, index) => findingsOf(context, each, index === 0)),
  );
  const facts: HistoryFacts = {
    gone: newlyGone(project, history, findings),
    heldOtherwise: reckonings.flatMap(heldOtherwise),
    passedOver: history.passedOver(),
    unresolved: hasErrors(findings)
      ? (history.gone ?? []).flatMap(({ key, isKnown }) => (isKnown ? [] : key))
      : [],
  };
  return inOrder([...findings, ...applyRules(HISTORY_RULES, facts, project)]);
}

/** Asking git about each of thousands of errors would take minutes, and tell nobody more. */
const MAX_TRACED = 50;

function findingsOf(
  context: Context,
  { changes, release, obligation }: Owed,
  isNearest: boolean,
): FindingParts[] {
  const { project, history } = context;
  const findings = isNearest || changes.length > 0 ? judge(changes, project) : [];
  if (!release) return findings;
  const faultsOf = derived(
    (lock: Contract) =>
      new Set(
        obligation
          ? errorsAmong(step(context, obligation, lock).changes, lock, project).map(faultKey)
          : [],
      ),
  );
  const idOf = ({ rule, file, line, what }: FindingParts): string =>
    `${rule} ${file}:${line} ${what}`;
  const causes = new Map(
    errorsAmong(changes, project.contract, project)
      .slice(0, MAX_TRACED)
      .flatMap((change) =>
        judge([change], project).map((finding) => [idOf(finding), change] as const),
      ),
  );
  return findings.map((finding) => {
    const cause =
      finding.severity === "error" && finding.rule !== "undecided"
        ? causes.get(idOf(finding))
        : undefined;
    if (!cause || isRivalled(cause)) return finding;
    const commit = history.originOf(
      release,
      (lock) => faultsOf(lock).has(faultKey(cause)),
      finding,
    );
    if (commit === undefined && isNearest) return finding;
    return {
      ...finding,
      against: { release: release.label, name: release.name, inheritedFrom: commit },
    };
  });
}

/** The entries of `gone` that the nearest release lacks, each with the errors that it takes away. */
function newlyGone(
  project: Project,
  history: History,
  findings: FindingParts[],
): HistoryFacts["gone"] {
  const shown = history.nearest.map((release) => release.contract()?.gone);
  const remaining = new Set(findings.map(({ what }) => what));
  return (history.gone ?? [])
    .filter(({ key }) => !shown.some((gone) => gone?.has(key)))
    .map(({ key, isKnown }) => {
      if (!isKnown) {
        const message = `${key} names no tag or commit in this clone. Check the spelling, or run \`git fetch --tags\`. A tag that was deleted needs no entry.`;
        throw new InputError([{ ...project.sources.registry("gone", key), message }]);
      }
      const without = inEachDirection(project, history, (side, its) =>
        reckon(side, its, key).owed.flatMap(({ changes }) => judge(changes, side)),
      ).flat();
      const excused = without.filter(
        ({ severity, what }) => severity === "error" && !remaining.has(what),
      );
      return {
        key,
        releases: [
          ...new Set(
            [...history.drafts(), ...history.releases].flatMap(({ name, goneBy }) =>
              goneBy.includes(key) ? name : [],
            ),
          ),
        ],
        excuses: [...new Set(excused.map(({ what }) => what))],
      };
    });
}

/** With a plain branch: the words that this change touches, and that an earlier lock held otherwise. */
function heldOtherwise({ context, owed, doubtful }: Reckoning): HistoryFacts["heldOtherwise"] {
  const { project, history, isGone } = context;
  const [{ changes = [], obligation } = {}] = owed;
  const touched = new Set(changes.flatMap((change) => wordOf(change) ?? []));
  const drafts =
    touched.size > 0 && obligation ? history.drafts().filter((each) => !isGone(each)) : [];
  const words = [...touched].flatMap((word) => {
    const differs = (lock: Contract | undefined, from = project.contract): string | undefined =>
      lock && otherMeaningOfWord(lock, from, word)?.meaning;
    const released = obligation?.contract;
    // What the merge base holds is judged already.
    const isNews = (lock: Contract | undefined): boolean =>
      !released?.words.has(word) || differs(lock, released) !== undefined;
    const release = drafts.find(
      (each) => each.contract()?.words.has(word) && isNews(each.contract()),
    );
    const meaning =
      differs(release?.contract()) ??
      (released?.words.has(word) ? differs(release?.contract(), released) : undefined);
    return release && meaning ? [{ word, lock: release.label, meaning }] : [];
  });
  const roots = doubtful.flatMap(({ release, changes: lost }) =>
    lost.flatMap((change) => {
      const word = wordOf(change);
      return word === undefined
        ? []
        : [
            {
              word,
              lock: release.label,
              meaning: "covers a part of a root that was dropped, and is now back",
            },
          ];
    }),
  );
  return [...words, ...roots];
}
