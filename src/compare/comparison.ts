// What the parts of `diff` share: the paired types, their sites, and each word's standing.

import { type Contract, missingUse, type Word } from "../model/contract.js";
import { fieldOf } from "../model/types.js";
import {
  alternatives,
  type Choice,
  choiceKey,
  type Entry,
  entryKey,
  joinChoices,
} from "../model/uses.js";
import { possibleWith, wholeChoice } from "../semantics/travels-with.js";
import { derived, uniqueBy } from "../support/collections.js";
import { type Clause, choiceHolds } from "./conditions.js";
import { type Pairing, pairTypes, type Side, solePair } from "./pairs.js";
import { createSearch, type Goal, type Guard, type Search } from "./search.js";
import { findSites, type Held, type Site, type Sites, settingsAt } from "./sites.js";

export type Standing =
  | "harmless"
  | "new"
  /** Released, and held to its `covers`. */
  | "frozen"
  /** Released as provisional, and its `covers` were edited. */
  | "edited"
  | "retiring"
  /** Removed, revived or made provisional, which is an error of its own. */
  | "faulty";

export interface Comparison extends Pairing {
  sites: Sites;
  search: Search;
  standing(held: Pick<Held, "word">): Standing;
  /** Sites where an error was found. What follows from it there is not reported again. */
  blamed: Set<Site>;
  /** Those of them whose entries only followed a name to another number. */
  renumbered: Set<Site>;
}

export function compare(before: Contract, after: Contract): Comparison {
  const pairing = pairTypes(before, after);
  const sites = findSites(pairing);
  const names = [...before.words.keys(), ...after.words.keys()];
  const standings = new Map(
    names.map((name) => [name, standingOf(before.words.get(name), after.words.get(name))]),
  );
  const standing: Comparison["standing"] = ({ word }) => standings.get(word ?? "") ?? "harmless";
  const isFaulty = (held: Held): boolean => standing(held) === "faulty";
  const blamed = new Set(
    sites.all.filter((site) => site.before.some(isFaulty) || site.after.some(isFaulty)),
  );
  return {
    ...pairing,
    sites,
    search: createSearch(pairing, sites),
    standing,
    blamed,
    renumbered: new Set(),
  };
}

function standingOf(was: Word | undefined, is: Word | undefined): Standing {
  if (!is || (is.provisional && !was?.provisional)) return "faulty";
  if (!was) return "new";
  if (is.retired !== undefined) return "retiring";
  if (was.retired !== undefined) return "faulty";
  const keys = (word: Word): string => [...new Set(word.covers.map(entryKey))].sort().join("\n");
  return was.provisional && keys(was) !== keys(is) ? "edited" : "frozen";
}

export function having(comparison: Comparison, entries: Held[], ...standings: Standing[]): Held[] {
  return entries.filter((held) => standings.includes(comparison.standing(held)));
}

/** Whether both contracts read this choice in the same places, and in the same way. */
export function isStable(comparison: Comparison, side: Side, choice: Choice | undefined): boolean {
  if (!choice || !("type" in choice)) return true;
  const pair = solePair(comparison, side, choice.type);
  if (!pair || choice.kind === "arms") return pair !== undefined;
  return pair.before.fields.get(choice.field)?.label === pair.after.fields.get(choice.field)?.label;
}

/** Equal across the two contracts only for lists that are sure to mean the same. */
export function comparableKey(
  comparison: Comparison,
  side: Side,
  choice: Choice | undefined,
): string {
  if (!isStable(comparison, side, choice)) return `${side} ${choiceKey(choice)}`;
  return choiceKey(choice, (type) => String(solePair(comparison, side, type)?.id));
}

/** Whether these entries of the two contracts are sure to decide alike. */
export function areAlike(comparison: Comparison, before: Held[], after: Held[]): boolean {
  const keys = (entries: Held[]): string =>
    entries
      .map(
        ({ side, word, entry }) => `${word ?? ""} ${comparableKey(comparison, side, entry.with)}`,
      )
      .sort()
      .join("\n");
  return keys(before) === keys(after);
}

/** The sites at which the contracts may differ, which in most changes are few. */
export const unsettledSites = derived((comparison: Comparison) =>
  comparison.sites.all.filter((site) => !areAlike(comparison, site.before, site.after)),
);

export function goalAt(comparison: Comparison, site: Site, guard: Guard, clauses: Clause[]): Goal {
  const settings = settingsAt(comparison, site, guard.admitsNew ?? false);
  return { pair: site.pair, root: site.root, settings, clauses };
}

/** A released list under the next contract's names, with only the commands that can still hold. */
export function translate(
  comparison: Comparison,
  site: Site,
  choice: Choice | undefined,
): Choice | undefined {
  if (!choice) return choice;
  const { after, of } = comparison;
  const { pair, use } = site;
  let renamed: Choice[] = [choice];
  if ("type" in choice) {
    const pairs = choice.type === pair.before.name ? [pair] : (of.before.get(choice.type) ?? []);
    renamed = pairs.map((each) => ({ ...choice, type: each.after.name }));
  }
  const isStillCommand = (command: Choice): boolean =>
    !missingUse(after, { use, with: command }) &&
    (command.kind !== "arms" ||
      fieldOf(after, { ...command, field: command.arms[0] ?? 0 }).oneof !== undefined);
  const lists = renamed.map((list) =>
    possibleWith(after, use, joinChoices(alternatives(list).filter(isStillCommand))),
  );
  return joinChoices(lists.find((list) => list.length > 0) ?? []);
}

export function releasedEntries(comparison: Comparison, site: Site, entries: Held[]): Entry[] {
  const translated = entries.map(({ entry }) => ({
    use: site.use,
    with: translate(comparison, site, entry.with),
  }));
  return uniqueBy(translated, entryKey);
}

/** The site's use, with the commands for which the goal can be met. It describes a finding. */
export function commandsMeeting(
  comparison: Comparison,
  site: Site,
  guard: Guard,
  goal: Goal,
): Entry {
  const lists = [
    ...site.after.map(({ entry }) => entry),
    ...releasedEntries(comparison, site, site.before),
  ];
  const list = lists.find((entry) => entry.with && entry.with.kind !== "none")?.with;
  if (!list) return { use: site.use };
  const meeting = alternatives(wholeChoice(comparison.after, list)).filter((command) =>
    comparison.search(guard, {
      ...goal,
      clauses: [...choiceHolds("after", command), ...goal.clauses],
    }),
  );
  return { use: site.use, with: joinChoices(meeting) };
}

/** The released entries of a site that is open only to some commands. */
export function releasedLimits(comparison: Comparison, site: Site | undefined): Entry[] {
  return site?.before.every(({ entry }) => entry.with)
    ? releasedEntries(comparison, site, site.before)
    : [];
}

export function tightens({ after }: Comparison, { word }: Pick<Held, "word">): boolean {
  return after.words.get(word ?? "")?.tightens !== undefined;
}
