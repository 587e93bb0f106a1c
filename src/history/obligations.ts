// What the working tree owes to the releases behind it.
//
// Comparing it with each of them would raise false alarms, since a reviewer may have been shown an
// exception in between. So each release is compared with the next. One that the next passed against
// is *settled*: the next stands for it from then on. Any other stays an obligation, and is compared
// with each later release, and at last with the working tree, until one passes.
import { announcedCollisions, isAnnouncedAlike } from "../compare/announced-collisions.js";
import type { Change } from "../compare/changes.js";
import { numberCollisions, numbersOf } from "../compare/collisions.js";
import { type DiffOptions, diff } from "../compare/diff.js";
import type { Contract } from "../model/contract.js";
import type { Project } from "../model/project.js";
import { type History, isBehind, type Release } from "../model/releases.js";
import { known, uniqueBy } from "../support/collections.js";
import { type Disputes, dispute, isDisputed, noDisputes, withPermit } from "./disputes.js";
import { errorsAmong, faultKey, wordOf } from "./faults.js";
import { withoutFreedNumbers } from "./reserved.js";
import { restoredRoots } from "./restored-roots.js";
import { isGivenUp, withRival } from "./rivals.js";

export interface Context {
  project: Project;
  history: History;
  isGone(release: Release): boolean;
  /** For a release, the words that another line had first, with another meaning. */
  contested: Map<Release, string[]>;
}

export interface Obligation {
  release: Release;
  contract: Contract;
  disputes: Disputes;
  /** A later release that passed against it, and is gone. Passing against that one does as well. */
  through?: Contract;
  /** Where it was merged from a side line: the release that both lines started from. */
  base?: Contract;
  /** Settled releases whose numbers or announcements a revert dropped, so that nothing reserves them. */
  reverted: Release[];
}

export interface Step {
  changes: Change[];
  /** Changes against a release that is older still, because its root is back. */
  older: { release: Release; changes: Change[] }[];
  /** Whether it drops a number or an announcement that only a dispute excuses. */
  reverts: boolean;
}

/** The obligations that HEAD has inherited. That of the nearest release comes first. */
export function obligationsOf(context: Context): Obligation[] {
  const after = new Map<Release, Obligation[]>();
  const inherited = (parents: Release[]): Obligation[] => {
    const [first, ...merged] = parents.filter((parent) => after.has(parent));
    if (!first) return [];
    const side = merged
      .flatMap((parent) => known(after, parent))
      .filter(({ release }) => !isBehind(release, first))
      .map((each) => ({ ...each, base: each.base ?? sharedRelease(context, each.release, first) }));
    return uniqueBy([...known(after, first), ...side], ({ release }) => release);
  };
  const { releases, nearest } = context.history;
  const line = releases.filter(({ isOnThisLine }) => isOnThisLine);
  const lastHeirs = new Map(line.flatMap((heir) => heir.parents.map((parent) => [parent, heir])));
  for (const release of line) {
    after.set(release, pass(context, inherited(release.parents), release));
    // Each holds a contract, and hundreds of those would slow the rest down.
    for (const parent of release.parents)
      if (lastHeirs.get(parent) === release && !nearest.includes(parent)) after.delete(parent);
  }
  return inherited(nearest);
}

function sharedRelease(
  { history, isGone }: Context,
  one: Release,
  other: Release,
): Contract | undefined {
  return history.releases
    .findLast((each) => !isGone(each) && isBehind(each, one) && isBehind(each, other))
    ?.contract();
}

/** The obligations after `release`, given those before it. */
function pass(context: Context, before: Obligation[], release: Release): Obligation[] {
  const isGone = context.isGone(release);
  const contract = isGone && before.length === 0 ? undefined : release.contract();
  if (!contract) return before;
  const own: Obligation = { release, contract, disputes: noDisputes(), reverted: [] };
  const errorsIn = (changes: Change[], next: Contract): Change[] =>
    errorsAmong(changes, next, context.project);

  // What the other line changed before its release was only a draft here.
  const shipped = release.shippedAs?.contract();
  if (shipped) dispute(own.disputes, errorsIn(diff(contract, shipped), shipped), contract, shipped);
  for (const word of context.contested.get(release) ?? []) own.disputes.words.add(word);
  const canSettle = own.disputes.words.size + own.disputes.members.size === 0;

  const open = before.flatMap((earlier): Obligation[] => {
    const { changes, older, reverts } = step(context, earlier, contract, { isForErrors: true });
    const errors = errorsIn([...changes, ...older.flatMap((each) => each.changes)], contract);
    if (errors.length > 0) {
      dispute(own.disputes, errors, earlier.contract, contract);
      return [earlier];
    }
    if (isGone) return [{ ...earlier, through: contract }];
    if (!canSettle) return [earlier];
    own.reverted.push(...earlier.reverted, ...(reverts ? [earlier.release] : []));
    return [];
  });
  return isGone ? open : [own, ...open];
}

/** What `next` changes of one obligation, less what is excused. */
export function step(
  context: Context,
  obligation: Obligation,
  next: Contract,
  options?: DiffOptions,
): Step {
  const direct = stepFrom(context, obligation, obligation.contract, next, options);
  const hasErrors = ({ changes }: Step): boolean =>
    errorsAmong(changes, next, context.project).length > 0;
  if (!obligation.through || !hasErrors(direct)) return direct;
  const indirect = stepFrom(context, obligation, obligation.through, next, options);
  return hasErrors(indirect) ? direct : indirect;
}

function stepFrom(
  { history, isGone }: Context,
  obligation: Obligation,
  released: Contract,
  next: Contract,
  options?: DiffOptions,
): Step {
  const { release, disputes, base, reverted } = obligation;
  let behind: Release[] | undefined;
  const earlier = (): Release[] => {
    behind ??= [
      ...history.drafts(),
      ...history.releases.filter((each) => each.isOnThisLine && isBehind(each, release)),
    ];
    return behind;
  };
  let all = diff(released, next, options);
  const freed = withoutFreedNumbers(released, next, all, () => [...earlier(), release], isGone);
  if (freed !== released) all = diff(freed, next, options);

  const older = restoredRoots(released, next, () => earlier().filter((each) => !isGone(each)));
  const isPutBack = (change: Change): boolean =>
    change.kind === "covers-grew" &&
    older.some(({ intactWords }) => intactWords.has(wordOf(change) ?? ""));
  // The line that it was merged into answers for all that the two lines share.
  const shared = new Set(base && all.length > 0 ? diff(base, next).map(faultKey) : []);
  const running = (): Release[] => history.releases.filter((each) => !isGone(each));
  const own = all
    .filter((change) => !isPutBack(change) && !(base && shared.has(faultKey(change))))
    .map((change) => (base ? withRival(running, base, change, next) : change));
  const changes = own
    .map((change) => withPermit(disputes, change))
    .filter((change) => !isDisputed(disputes, change, next) && !isGivenUp(change, next));

  const retaken = reverted.flatMap((each) => {
    const [contract, numbers] = [each.contract(), numbersOf(released, next)];
    const isNew = (type: string, number: number): boolean => !numbers.has(`${type} ${number}`);
    return contract ? numberCollisions({ label: each.label, contract }, next, isNew) : [];
  });
  // Agents from a release that moved an announcement go on sending it, after it is put back.
  const hasMoved = disputes.announced.size > 0 || own.some((change) => isGivenUp(change, next));
  const reannounced = [...reverted, ...(hasMoved ? [release] : [])].flatMap(
    ({ label, contract: read }) => {
      const contract = read();
      if (!contract) return [];
      const isMoved = (word: string): boolean => !isAnnouncedAlike(contract, next, word);
      return announcedCollisions({ label, contract }, isMoved, released, next);
    },
  );
  const isReverted = (change: Change): boolean =>
    (change.kind === "number-dropped" || change.kind === "announced-changed") &&
    !changes.includes(change);
  return {
    changes: [...changes, ...retaken, ...reannounced],
    older,
    reverts: own.some(isReverted),
  };
}
