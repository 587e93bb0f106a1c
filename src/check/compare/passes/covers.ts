// The pass over `covers` and `harmless`. It takes one owner at one site at a time, where an owner
// is a word, or the `harmless` list.
// In: the sites that differ. Out: what each released word gained or lost, what a retired word left
// behind, the `harmless` entries that say something new, and the sites that now have an error.

import { derived, ensure, groupBy } from "../../../base/collections.js";
import {
  type Command,
  commandsIn,
  type Entry,
  entryKey,
  listOf,
} from "../../../contract/entries.js";
import { takesIn } from "../../../contract/semantics/lists.js";
import { isFieldUse } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import {
  areAlike,
  type Comparison,
  comparableKey,
  conditionsKey,
  differingSites,
  goalAt,
  isStable,
  tightens,
  withStatus,
} from "../comparison.js";
import {
  commandHolds,
  isActive,
  listHolds,
  noneActive,
  noneHolds,
  someHolds,
} from "../conditions.js";
import { isImplied } from "../implied.js";
import { type Side, solePair } from "../pairs.js";
import {
  commandsMeeting,
  isNewCommand,
  releasedEntries,
  restateConditions,
  restateList,
} from "../restate.js";
import { ANY_MESSAGE, type Goal, LET_THROUGH, type MessageFilter } from "../search.js";
import { existsIn, type SideEntry, type Site } from "../sites.js";

/** One owner's entries at one site. The owner is a word, or `harmless`. */
interface Claim extends Record<Side, SideEntry[]> {
  comparison: Comparison;
  site: Site;
  /**
   * Admits the messages that do not need the word in this contract, for this use or any other. If a
   * message needed the word anyway, a further entry changes nothing for it.
   */
  without(side: Side): MessageFilter;
  /**
   * Present if the owner has conditions at the site. These are its entries with no conditions:
   * `force` already covers all that `force when: [fast]` does.
   */
  wider?: Record<Side, SideEntry[]>;
}

export function diffCovers(
  comparison: Comparison,
  renumbered: Set<Site>,
): { changes: Change[]; reported: Site[] } {
  const filters = new Map<string, MessageFilter>();
  const without = (side: Side, word: string): MessageFilter =>
    ensure(filters, `${side} ${word}`, () => ({
      clauses: (site) => noneHolds(site[side].filter((owned) => owned.word === word)),
      admitsNew: side === "before",
      admitsReceived: true,
    }));

  const changesAt = (site: Site): Change[] =>
    [...groupBy([...site.before, ...site.after], (owned) => owned.word)].flatMap(
      ([word, entries]) => {
        const [before, after] = [
          entries.filter((e) => e.side === "before"),
          entries.filter((e) => e.side === "after"),
        ];
        if (areAlike(comparison, before, after)) return [];
        const filterFor: Claim["without"] = (side) =>
          word === undefined ? ANY_MESSAGE : without(side, word);
        return diffOwner({ comparison, site, before, after, without: filterFor }, word);
      },
    );
  const found = differingSites(comparison)
    .filter((site) => !renumbered.has(site) && existsIn(comparison, "after", site))
    .map((site) => ({ site, changes: changesAt(site) }));
  const isError = (change: Change): boolean =>
    change.kind === "left-behind" || ("provisional" in change && !change.provisional);
  return {
    changes: found.flatMap(({ changes }) => changes),
    reported: found.flatMap(({ site, changes }) => (changes.some(isError) ? [site] : [])),
  };
}

/** The `conditionsKey` of an entry that always applies. */
const NO_CONDITIONS = "";

/** Compares the owner's entries in groups, one for each set of conditions. */
function diffOwner(whole: Claim, word: string | undefined): Change[] {
  const { comparison, before, after } = whole;
  if (word !== undefined && comparison.status({ word }) === "retiring")
    return leftBehind(whole).map((entry) => ({ kind: "left-behind", word, entry }));
  if ([...before, ...after].every(({ entry }) => !entry.when)) return diffClaim(whole, word);
  const [was, is] = [before, after].map((entries) =>
    groupBy(entries, (owned) => conditionsKey(comparison, owned)),
  );
  const keys = [...new Set([...(was?.keys() ?? []), ...(is?.keys() ?? [])])].filter(
    (key) => key !== undefined,
  );
  return keys.flatMap((key) => {
    const own = { before: was?.get(key) ?? [], after: is?.get(key) ?? [] };
    const wider =
      key === NO_CONDITIONS
        ? { before: [], after: [] }
        : { before: was?.get(NO_CONDITIONS) ?? [], after: is?.get(NO_CONDITIONS) ?? [] };
    return diffClaim({ ...whole, ...own, wider }, word);
  });
}

/** For each side, the entries that an entry of the other side is compared with. */
const counterparts = derived((claim: Claim) => ({
  before: [...claim.before, ...(claim.wider?.before ?? [])],
  after: [...claim.after, ...(claim.wider?.after ?? [])],
}));

function diffClaim(claim: Claim, word: string | undefined): Change[] {
  if (word === undefined) {
    const changed =
      claim.before.length === 0 ? claim.after : claim.after.filter((owned) => gain(claim, owned));
    return changed.map(({ entry }) => ({ kind: "harmless-changed", source: entry }));
  }
  const status = claim.comparison.status({ word });
  if (status === "new" || status === "faulty") return [];
  const isEdited = status === "edited";
  const grew = claim.after.flatMap((owned): Change[] => {
    const gained = gain(claim, owned);
    return gained
      ? [
          {
            kind: "covers-grew",
            word,
            source: owned.entry,
            entry: gained.entry,
            provisional: isEdited && !gained.isNew,
            isSent: !gained.isNew && isLetThrough(claim, gained.entry),
            replaces: replacedEntries(claim, word),
            byMerge: isReleasedText(claim.comparison, word, owned.entry),
          },
        ]
      : [];
  });
  const movedTo = withStatus(claim.comparison, claim.site.after, "new")[0]?.word;
  const shrank = claim.before.flatMap((owned): Change[] => {
    const entry = loss(claim, owned);
    return entry ? [{ kind: "covers-shrank", word, entry, provisional: isEdited, movedTo }] : [];
  });
  return [...grew, ...shrank];
}

/** The word's released entries on this field that are gone, or have other conditions now. */
function replacedEntries({ comparison, site }: Claim, word: string): Entry[] {
  const { pair, use } = site;
  return (isFieldUse(use) ? comparison.sites.ofField(pair, use.field) : [site])
    .filter((each) => existsIn(comparison, "after", each))
    .flatMap((each) => {
      const ofWord = (side: Side): SideEntry[] => each[side].filter((owned) => owned.word === word);
      const kept = new Set(ofWord("after").map((owned) => conditionsKey(comparison, owned)));
      const gone = ofWord("before").filter((owned) => !kept.has(conditionsKey(comparison, owned)));
      return releasedEntries(comparison, each, gone);
    });
}

function isLetThrough({ comparison, site }: Claim, entry: Entry): boolean {
  return comparison.search(
    LET_THROUGH,
    goalAt(comparison, site, LET_THROUGH, [
      ...listHolds("after", entry.with),
      ...isActive({ side: "after", entry }),
    ]),
  );
}

/** Whether the word had this very entry, so that only the types can have changed. */
function isReleasedText({ before }: Comparison, word: string, entry: Entry): boolean {
  return before.words.get(word)?.covers.some((was) => entryKey(was) === entryKey(entry)) === true;
}

/**
 * The commands in the list of `owned` that none of `others` lists. If `owned` has no list and each
 * of `others` has one, the result is `[undefined]`, which stands for "any command".
 */
function unmatched(
  { comparison }: Claim,
  owned: SideEntry,
  others: SideEntry[],
): (Command | undefined)[] {
  const { hasNoLimit, keys, methods } = spelledBy(comparison)(others);
  if (hasNoLimit) return [];
  if (!owned.entry.with) return [undefined];
  return commandsIn(owned.entry.with).filter((command) =>
    "service" in command
      ? !takesIn(methods, command)
      : !keys.has(comparableKey(comparison, owned.side, listOf([command]))),
  );
}

/**
 * All the commands that these entries list, as sets, since one owner may have thousands at a site.
 */
const spelledBy = derived((comparison: Comparison) =>
  derived((entries: SideEntry[]) => {
    const listed = entries.flatMap(({ side, entry }) =>
      commandsIn(entry.with).map((command) => ({ side, command })),
    );
    return {
      hasNoLimit: entries.some(({ entry }) => !entry.with),
      keys: new Set(
        listed.map(({ side, command }) => comparableKey(comparison, side, listOf([command]))),
      ),
      methods: listOf(listed.flatMap(({ command }) => ("service" in command ? [command] : []))),
    };
  }),
);

function entryOf({ use }: Site, commands: (Command | undefined)[]): Entry {
  const listed = commands.filter((command) => command !== undefined);
  return listed.length < commands.length ? { use } : { use, with: listOf(listed) };
}

/**
 * Whether comparing the entries as written is enough. After types are split or merged it is not:
 * the same text may then cover other messages, and the search has to tell.
 */
const isPlain = derived(({ comparison, site, before, after, wider }: Claim): boolean => {
  if (wider) return true;
  const isSole =
    site.root !== undefined || solePair(comparison, "after", site.pair.after.name) !== undefined;
  const hasSplit = ({ side, entry: { with: list } }: SideEntry): boolean =>
    !isStable(comparison, side, list) &&
    list !== undefined &&
    "type" in list &&
    comparison.of[side].has(list.type);
  return isSole && ![...before, ...after].some(hasSplit);
});

/**
 * What `owned` covers that its owner did not. `isNew` means that the use, or one of the gained
 * commands, is not in the released protocol.
 */
function gain(claim: Claim, owned: SideEntry): { entry: Entry; isNew: boolean } | undefined {
  const { comparison, site } = claim;
  const { before } = counterparts(claim);
  if (!existsIn(comparison, "before", site)) return { entry: owned.entry, isNew: true };
  const plain = isPlain(claim);
  const filter = plain ? ANY_MESSAGE : claim.without("before");
  const goal = (command: Command | undefined): Goal =>
    goalAt(comparison, site, filter, [...commandHolds("after", command), ...noneHolds(before)]);
  const gained = unmatched(claim, owned, before)
    .filter((command) => owned.word === undefined || !isImplied(comparison, site, owned, command))
    .filter(
      (command) =>
        plain || isNewCommand(comparison, command) || comparison.search(filter, goal(command)),
    );
  if (gained.length === 0) return undefined;
  const lostItsLimit = !owned.entry.with && before.length > 0;
  const listed = lostItsLimit
    ? commandsMeeting(comparison, site, filter, goal(undefined))
    : undefined;
  const entry = listed && listed.with?.kind !== "none" ? listed : entryOf(site, gained);
  const { when } = owned.entry;
  return {
    entry: when ? { ...entry, when } : entry,
    isNew: gained.some((command) => isNewCommand(comparison, command)),
  };
}

/** What `owned` covered and its word no longer does. What has left the protocol does not count. */
function loss(claim: Claim, owned: SideEntry): Entry | undefined {
  const { comparison, site } = claim;
  const { after } = counterparts(claim);
  const filter = isPlain(claim) ? RELEASED_MESSAGES : claim.without("after");
  const lost = unmatched(claim, owned, after).filter(
    (command) =>
      !isImplied(comparison, site, owned, command) &&
      comparison.search(
        filter,
        goalAt(comparison, site, ANY_MESSAGE, [
          ...commandHolds("before", command),
          ...isActive(owned),
          ...noneHolds(after),
        ]),
      ),
  );
  if (lost.length === 0) return undefined;
  return {
    use: site.use,
    ...(owned.entry.with && { with: restateList(comparison, site, entryOf(site, lost).with) }),
    ...restateConditions(comparison, owned.entry),
  };
}

const RELEASED_MESSAGES: MessageFilter = { clauses: () => [], admitsReceived: true };

/**
 * What a retired word covered that no new word or `harmless` entry takes over. If it covered
 * `force` with [start, stop] and a new word lists only start, stop is left behind, unless
 * `tightens` or `with: []` says that refusing it is meant.
 */
function leftBehind({ comparison, site, before }: Claim): Entry[] {
  const replacements = withStatus(comparison, site.after, "new", "harmless");
  const isMeant = replacements.some(
    ({ word, entry }) => entry.with?.kind === "none" || tightens(comparison, { word }),
  );
  const limited = before.filter(({ entry }) => entry.with);
  const goal = goalAt(comparison, site, ANY_MESSAGE, [
    ...someHolds(limited),
    ...noneHolds(replacements),
  ]);
  // If the conditions of every replacement are false, the use would be let through with no word.
  const unwatched = { ...goal, clauses: [...someHolds(before), ...noneActive(replacements)] };
  if (comparison.search(RELEASED_MESSAGES, unwatched))
    return releasedEntries(comparison, site, before);
  if (isMeant || !comparison.search(RELEASED_MESSAGES, goal)) return [];
  return [commandsMeeting(comparison, site, RELEASED_MESSAGES, goal)];
}
