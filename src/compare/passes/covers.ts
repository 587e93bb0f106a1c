// Compares each released word's `covers`, and `harmless`, site by site.

import {
  alternatives,
  type Choice,
  type Entry,
  entryKey,
  joinChoices,
  listsMethod,
} from "../../model/uses.js";
import { ensure, groupBy } from "../../support/collections.js";
import type { Change } from "../changes.js";
import {
  areAlike,
  type Comparison,
  commandsMeeting,
  comparableKey,
  goalAt,
  having,
  isStable,
  releasedEntries,
  tightens,
  translate,
  unsettledSites,
} from "../comparison.js";
import { choiceHolds, noneHolds, someHolds } from "../conditions.js";
import { type Side, solePair } from "../pairs.js";
import { type Goal, type Guard, PASSING, UNGUARDED } from "../search.js";
import { existsIn, type Held, type Site } from "../sites.js";

/** One owner's entries at one site. The owner is a word, or `harmless`. */
interface Claim extends Record<Side, Held[]> {
  comparison: Comparison;
  site: Site;
  /** Admits the messages for which this side has no other reason to need the word. */
  without(side: Side): Guard;
}

export function diffCovers(comparison: Comparison): Change[] {
  const guards = new Map<string, Guard>();
  const without = (side: Side, word: string): Guard =>
    ensure(guards, `${side} ${word}`, () => ({
      clauses: (site) => noneHolds(site[side].filter((held) => held.word === word)),
      admitsNew: side === "before",
      admitsReceived: true,
    }));

  return unsettledSites(comparison).flatMap((site) => {
    if (comparison.renumbered.has(site) || !existsIn(comparison, "after", site)) return [];
    const changes = [...groupBy([...site.before, ...site.after], (held) => held.word)].flatMap(
      ([word, entries]) => {
        const [before, after] = [
          entries.filter((e) => e.side === "before"),
          entries.filter((e) => e.side === "after"),
        ];
        if (areAlike(comparison, before, after)) return [];
        const guardFor: Claim["without"] = (side) =>
          word === undefined ? UNGUARDED : without(side, word);
        return diffClaim({ comparison, site, before, after, without: guardFor }, word);
      },
    );
    if (
      changes.some(
        (change) =>
          change.kind === "left-behind" || ("provisional" in change && !change.provisional),
      )
    ) {
      comparison.blamed.add(site);
    }
    return changes;
  });
}

function diffClaim(claim: Claim, word: string | undefined): Change[] {
  if (word === undefined) {
    const changed =
      claim.before.length === 0 ? claim.after : claim.after.filter((held) => gain(claim, held));
    return changed.map(({ entry }) => ({ kind: "harmless-changed", source: entry }));
  }
  const standing = claim.comparison.standing({ word });
  if (standing === "retiring")
    return leftBehind(claim).map((entry) => ({ kind: "left-behind", word, entry }));
  if (standing === "new" || standing === "faulty") return [];
  const isEdited = standing === "edited";
  const grew = claim.after.flatMap((held): Change[] => {
    const gained = gain(claim, held);
    return gained
      ? [
          {
            kind: "covers-grew",
            word,
            source: held.entry,
            entry: gained.entry,
            provisional: isEdited && !gained.isNew,
            isSent: !gained.isNew && isLetThrough(claim, gained.entry),
            byMerge: isReleasedText(claim.comparison, word, held.entry),
          },
        ]
      : [];
  });
  const shrank = claim.before.flatMap((held): Change[] => {
    const entry = loss(claim, held);
    return entry ? [{ kind: "covers-shrank", word, entry, provisional: isEdited }] : [];
  });
  return [...grew, ...shrank];
}

function isLetThrough({ comparison, site }: Claim, entry: Entry): boolean {
  return comparison.search(
    PASSING,
    goalAt(comparison, site, PASSING, choiceHolds("after", entry.with)),
  );
}

/** Whether the word had this very entry, so that only the types can have changed. */
function isReleasedText({ before }: Comparison, word: string, entry: Entry): boolean {
  return before.words.get(word)?.covers.some((was) => entryKey(was) === entryKey(entry)) === true;
}

/** An entry's commands one by one. No limit counts as one, which is `undefined`. */
function commandsOf({ entry }: Held): (Choice | undefined)[] {
  return entry.with ? alternatives(entry.with) : [undefined];
}

/** The commands of `held` that the other side's entries do not spell the same way. */
function unmatched({ comparison }: Claim, held: Held, others: Held[]): (Choice | undefined)[] {
  const keys = new Set(
    others.flatMap((other) =>
      commandsOf(other).map((command) => comparableKey(comparison, other.side, command)),
    ),
  );
  const methods = others.flatMap(({ entry }) =>
    entry.with?.kind === "methods" ? entry.with.methods : [],
  );
  if (others.some(({ entry }) => !entry.with)) return [];
  return commandsOf(held).filter((command) =>
    command?.kind === "methods"
      ? !listsMethod(methods, command.methods[0] ?? "")
      : !keys.has(comparableKey(comparison, held.side, command)),
  );
}

function joined(site: Site, commands: (Choice | undefined)[]): Entry {
  const choices = commands.filter((command) => command !== undefined);
  return choices.length < commands.length
    ? { use: site.use }
    : { use: site.use, with: joinChoices(choices) };
}

/** Whether no split or merge touches the claim, so that its text alone says what it covers. */
function isPlain({ comparison, site, before, after }: Claim): boolean {
  const isSole =
    site.root !== undefined || solePair(comparison, "after", site.pair.after.name) !== undefined;
  const hasSplit = ({ side, entry: { with: choice } }: Held): boolean =>
    !isStable(comparison, side, choice) &&
    choice !== undefined &&
    "type" in choice &&
    comparison.of[side].has(choice.type);
  return isSole && ![...before, ...after].some(hasSplit);
}

/** What `held` covers that its owner did not. `isNew`: the released protocol lacks some of it. */
function gain(claim: Claim, held: Held): { entry: Entry; isNew: boolean } | undefined {
  const { comparison, site, before } = claim;
  if (!existsIn(comparison, "before", site)) return { entry: held.entry, isNew: true };
  const plain = isPlain(claim);
  const guard = plain ? UNGUARDED : claim.without("before");
  const goal = (command: Choice | undefined): Goal =>
    goalAt(comparison, site, guard, [...choiceHolds("after", command), ...noneHolds(before)]);
  const gained = unmatched(claim, held, before).filter(
    (command) =>
      plain || isNewCommand(comparison, command) || comparison.search(guard, goal(command)),
  );
  if (gained.length === 0) return undefined;
  const lostItsLimit = !held.entry.with && before.length > 0;
  const listed = lostItsLimit
    ? commandsMeeting(comparison, site, guard, goal(undefined))
    : undefined;
  const entry = listed && listed.with?.kind !== "none" ? listed : joined(site, gained);
  return { entry, isNew: gained.some((command) => isNewCommand(comparison, command)) };
}

export function isNewCommand({ before, of }: Comparison, command: Choice | undefined): boolean {
  if (!command || command.kind === "none") return false;
  if (command.kind === "methods") {
    const [service = "", method] = command.methods[0]?.split("/") ?? [];
    return (
      !before.calls.includes(service) ||
      (method !== undefined && !before.services.get(service)?.methods.has(method))
    );
  }
  return !of.after.get(command.type)?.some(({ before: { fields } }) => {
    if (command.kind === "arms") return fields.has(command.arms[0] ?? 0);
    return before.enums
      .get(fields.get(command.field)?.type ?? "")
      ?.values.has(command.values[0] ?? 0);
  });
}

/** What `held` covered, of what is still in the protocol, that its word no longer does. */
function loss(claim: Claim, held: Held): Entry | undefined {
  const { comparison, site, after } = claim;
  const guard = isPlain(claim) ? RELEASED_MESSAGES : claim.without("after");
  const lost = unmatched(claim, held, after).filter((command) =>
    comparison.search(
      guard,
      goalAt(comparison, site, UNGUARDED, [...choiceHolds("before", command), ...noneHolds(after)]),
    ),
  );
  return lost.length > 0
    ? joined(
        site,
        lost.map((command) => translate(comparison, site, command)),
      )
    : undefined;
}

const RELEASED_MESSAGES: Guard = { clauses: () => [], admitsReceived: true };

/**
 * What a retired word named and nothing has taken over. Each command of a list must be taken over,
 * unless `tightens` or `with: []` says that refusing the rest is meant.
 */
function leftBehind({ comparison, site, before }: Claim): Entry[] {
  const heirs = having(comparison, site.after, "new", "harmless");
  const isMeant = heirs.some(
    ({ word, entry }) => entry.with?.kind === "none" || tightens(comparison, { word }),
  );
  const limited = before.filter(({ entry }) => entry.with);
  const goal = goalAt(comparison, site, UNGUARDED, [
    ...someHolds(heirs.length > 0 ? limited : before),
    ...noneHolds(heirs),
  ]);
  if (isMeant || !comparison.search(RELEASED_MESSAGES, goal)) return [];
  return heirs.length > 0
    ? [commandsMeeting(comparison, site, RELEASED_MESSAGES, goal)]
    : releasedEntries(comparison, site, before);
}
