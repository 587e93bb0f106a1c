// Rewrites released entries with the next contract's names. If Opts was renamed to Options, a
// finding must advise `Options.force`, since that is what the registry can now hold.
// In: a site, and released lists or a goal. Out: entries that the next registry could hold.

import { uniqueBy } from "../../base/collections.js";
import { sendingServices } from "../../contract/contract.js";
import {
  type Command,
  commandsIn,
  type Entry,
  entryKey,
  listOf,
  type WithList,
} from "../../contract/entries.js";
import { alternativesOf, decisionOf } from "../../contract/semantics/decisions.js";
import { possibleWith } from "../../contract/semantics/travels-with.js";
import { carryList, carryUse } from "./carry.js";
import type { Comparison } from "./comparison.js";
import { commandHolds } from "./conditions.js";
import type { Goal, MessageFilter } from "./search.js";
import type { SideEntry, Site } from "./sites.js";

/** A released list, with only the commands that can still hold at the site. */
export function restateList(
  { after, of }: Comparison,
  { pair, use }: Site,
  list: WithList | undefined,
): WithList | undefined {
  if (!list) return list;
  const types = (type: string): string[] =>
    (type === pair.before.name ? [pair] : (of.before.get(type) ?? [])).map(
      (each) => each.after.name,
    );
  const groups = carryList(list, { types, service: String }, after).map((commands) =>
    possibleWith(after, use, commands),
  );
  return listOf(groups.find((commands) => commands.length > 0) ?? []);
}

export function restateConditions({ after, of }: Comparison, { when }: Entry): Pick<Entry, "when"> {
  const types = (type: string): string[] =>
    of.before
      .get(type)
      ?.slice(0, 1)
      .map((each) => each.after.name) ?? [];
  const carried = when?.flatMap((condition) =>
    carryUse(condition.use, { types, service: String }, after).map((use) => ({
      ...condition,
      use,
    })),
  );
  return carried?.length ? { when: carried } : {};
}

export function releasedEntries(comparison: Comparison, site: Site, entries: SideEntry[]): Entry[] {
  const restated = entries.map(({ entry }) => ({
    use: site.use,
    with: restateList(comparison, site, entry.with),
    ...restateConditions(comparison, entry),
  }));
  return uniqueBy(restated, entryKey);
}

/**
 * The site's released entries, if each has a `with` list. Otherwise no command was refused, and
 * there are none.
 */
export function releasedLimits(comparison: Comparison, site: Site | undefined): Entry[] {
  return site?.before.every(({ entry }) => entry.with)
    ? releasedEntries(comparison, site, site.before)
    : [];
}

/** The site's use, with the commands for which the goal can be met. */
export function commandsMeeting(
  comparison: Comparison,
  site: Site,
  filter: MessageFilter,
  goal: Goal,
): Entry {
  const { after } = comparison;
  const entries = [
    ...site.after.map(({ entry }) => entry),
    ...releasedEntries(comparison, site, site.before),
  ];
  const [sample] = entries.flatMap((entry) => commandsIn(entry.with));
  if (!sample) return { use: site.use };
  const meeting = alternativesOf(after, decisionOf(after, sample)).filter((command) =>
    comparison.search(filter, {
      ...goal,
      clauses: [...commandHolds("after", command), ...goal.clauses],
    }),
  );
  return { use: site.use, with: listOf(meeting) };
}

/** Whether only the next contract has this command. */
export function isNewCommand(
  { before, of, roots }: Comparison,
  command: Command | undefined,
): boolean {
  if (!command) return false;
  if (command.kind === "root")
    return !roots.some(({ after }) => after.sent && !after.method && after.type === command.type);
  if ("service" in command) {
    const methods =
      sendingServices(before).includes(command.service) &&
      before.services.get(command.service)?.methods;
    return !methods || (command.kind === "method" && !methods.has(command.method));
  }
  return !of.after.get(command.type)?.some((pair) => {
    const field = pair.before.fields.get(command.field);
    return (
      field && (command.kind === "field" || before.enums.get(field.type)?.values.has(command.value))
    );
  });
}
