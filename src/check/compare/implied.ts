// Whether a word says in other terms what one of its entries says, as when `n > 100` is split into
// `n = 101` and `n > 101`, or `when: [n > 5]` becomes `when: [not n <= 5]`.
// In: an entry of one contract. Out: whether the word's entries in the other take it in.
import type { Command } from "../../contract/entries.js";
import { commandsIn, listOf } from "../../contract/entries.js";
import { isFieldUse, matches } from "../../contract/uses.js";
import { type Comparison, comparableKey, goalAt, isSameField, isStable } from "./comparison.js";
import { isActive, noneActive } from "./conditions.js";
import { ANY_MESSAGE } from "./search.js";
import type { SideEntry, Site } from "./sites.js";

/** Lists are compared as they are written: a command that cannot have the use today may later. */
export function isImplied(
  comparison: Comparison,
  site: Site,
  owned: SideEntry,
  command: Command | undefined,
): boolean {
  const { pair, use } = site;
  // Beside another's list, an entry opens commands that the list keeps closed.
  if ([...site.before, ...site.after].some(({ word, entry }) => word !== owned.word && entry.with))
    return false;
  const keyOf = ({ side }: SideEntry, each: Command): string =>
    comparableKey(comparison, side, listOf([each]));
  const listsIt = (other: SideEntry): boolean =>
    command
      ? commandsIn(other.entry.with).some((each) => keyOf(other, each) === keyOf(owned, command))
      : !other.entry.with;
  const others = (isFieldUse(use) ? comparison.sites.ofField(pair, use.field) : [site])
    .flatMap((each) => each[owned.side === "before" ? "after" : "before"])
    .filter((other) => other.word === owned.word && listsIt(other))
    .filter((other) => isReadAlike(comparison, other));
  if (others.length === 0 || !isReadAlike(comparison, owned)) return false;

  const goal = goalAt(comparison, site, ANY_MESSAGE, isActive(owned));
  const escapes = (goal.settings ?? [undefined]).some((setting) => {
    const naming = others.filter(
      ({ entry }) => !setting || (isFieldUse(entry.use) && matches(entry.use, setting)),
    );
    return comparison.search(ANY_MESSAGE, {
      ...goal,
      settings: setting && [setting],
      clauses: [...goal.clauses, ...noneActive(naming)],
    });
  });
  // An entry that no message meets today would say something once the protocol has grown.
  return !escapes && comparison.search(ANY_MESSAGE, goal);
}

/** Whether both contracts have all that the entry names, and read it in the same way. */
function isReadAlike(comparison: Comparison, { side, entry }: SideEntry): boolean {
  return (
    isStable(comparison, side, entry.with) &&
    [entry, ...(entry.when ?? [])].every(
      ({ use }) => !isFieldUse(use) || isSameField(comparison, side, use),
    )
  );
}
