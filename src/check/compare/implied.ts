// Tells a rewritten entry from a changed one. A word covers the same if `n > 100` is split into `n
// = 101` and `n > 101`, or if `when: [n > 5]` becomes `when: [not n <= 5]`.
// In: an entry of one contract. Out: whether the word's entries in the other contract apply to
// every message that this entry applies to.
import type { Command } from "../../contract/entries.js";
import { commandsIn, listOf } from "../../contract/entries.js";
import { isMasked, isStep } from "../../contract/masks.js";
import { isFieldUse, matches } from "../../contract/uses.js";
import { type Comparison, comparableKey, goalAt, isSameField, isStable } from "./comparison.js";
import { isActive, noneActive } from "./conditions.js";
import { ANY_MESSAGE } from "./search.js";
import type { SideEntry, Site } from "./sites.js";

/**
 * Asks about one `command` of the entry, or `undefined` if it has no list. The other entries must
 * list that command too, even if it cannot be sent with the use today, since later it may be.
 */
export function isImplied(
  comparison: Comparison,
  site: Site,
  owned: SideEntry,
  command: Command | undefined,
): boolean {
  const { pair, use } = site;
  // If another word covers `n = 101` with [start], that use is refused with stop. Adding `n = 101`
  // to this word would let it through, although this word already covered `n > 100`.
  if ([...site.before, ...site.after].some(({ word, entry }) => word !== owned.word && entry.with))
    return false;
  const keyOf = ({ side }: SideEntry, each: Command): string =>
    comparableKey(comparison, side, listOf([each]));
  const listsIt = (other: SideEntry): boolean =>
    command
      ? commandsIn(other.entry.with).some((each) => keyOf(other, each) === keyOf(owned, command))
      : !other.entry.with;
  // A mask's path has no value. It needs the word of `labels["a"]`, and would not need it if that
  // were split into `labels["a"] = "x"` and `labels["a"] != "x"`.
  const isInPaths = isStep(use) && isMasked(comparison.after, pair.after.name);
  const others = (isFieldUse(use) ? comparison.sites.ofField(pair, use.field) : [site])
    .flatMap((each) => each[owned.side === "before" ? "after" : "before"])
    .filter((other) => other.word === owned.word && listsIt(other))
    .filter((other) => !isInPaths || isStep(other.entry.use))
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
  // If no message meets the entry, nothing escapes, but that proves nothing: the entry may apply
  // once the protocol has grown.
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
