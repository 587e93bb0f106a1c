// Judges a change of shape: a field's type, label, `oneof` or default, or a method's request or
// streaming. A new word or a new `harmless` entry on it excuses the change, unless the change would
// let a message avoid a released word.
// In: a released field or root, and the aspects that differ. Out: its change, and the new words
// that its contents would need.

import { known } from "../../base/collections.js";
import { allEntries, type OwnedEntry, unwrapped } from "../../contract/contract.js";
import { type Command, type Entry, entryKey } from "../../contract/entries.js";
import { reachable } from "../../contract/reach.js";
import { decisionKey, isCommand } from "../../contract/semantics/decisions.js";
import { takesIn } from "../../contract/semantics/lists.js";
import { possibleWith } from "../../contract/semantics/travels-with.js";
import { childOf, childrenOf, type Field } from "../../contract/types.js";
import { type FieldUse, isFieldUse, isPatternUse, type Use } from "../../contract/uses.js";
import { isExternal } from "../../contract/well-known.js";
import type { Change } from "./changes.js";
import { type Comparison, ofNewWords, unconditional, withStatus } from "./comparison.js";
import { comparable, type RootPair, type Side, sameType, type TypePair } from "./pairs.js";
import { reachesOldAgents } from "./reaches.js";
import { releasedLimits } from "./restate.js";
import { type Aspect, spellAspect } from "./shapes.js";
import { existsIn, type SideEntry, type Site } from "./sites.js";

type ShapeChange = Change & { kind: "shape-changed" };

export function reshapedField(
  comparison: Comparison,
  pair: TypePair,
  use: FieldUse,
  aspects: Aspect[],
): Change[] {
  const [was, is] = [known(pair.before.fields, use.field), known(pair.after.fields, use.field)];
  const site = comparison.sites.find(pair, use);
  const change = shapeChange(
    comparison,
    use,
    site,
    aspects,
    was.key === is.key && comesIntoView(comparison, was.type, is.type),
  );
  if (!pair.sent) return [{ ...change, reply: replyChange(was, is) }];

  const isRetyped = !sameType(comparison, was, is);
  const takenFrom = isRetyped
    ? (wordOnLostValues(comparison, pair, use.field) ?? wordLosingCommand(comparison, pair, was))
    : undefined;
  if (takenFrom !== undefined) return [taking(change, takenFrom)];

  // Say `force` is covered with [start], and `stop` leaves the oneof. A message can now set start,
  // stop and force, and pass the gate. An old agent keeps only the last arm, and reads a forced
  // stop.
  const isGated = needsNewWord(comparison, site);
  const leftOneof = aspects.some(({ of }) => of === "oneof") ? was.oneof : undefined;
  const evades =
    leftOneof !== undefined && !isGated ? wordListing(comparison, pair, leftOneof) : undefined;
  if (evades !== undefined) return [{ ...change, excused: false, evades }];
  const [from, to] = [childOf(was), childOf(is)];
  const isWalked = !isRetyped && from && to && comparable(comparison, from, to);
  // A required field that becomes optional may now be left out, and an old agent rejects such a
  // message. A word on the field is needed only when it is set, so it is no excuse.
  const own: ShapeChange =
    was.label === "required" && is.label !== "required"
      ? {
          ...change,
          wasRequired: true,
          excused: hasNewHarmless(comparison, site) || !reachesOldAgents(comparison, pair),
        }
      : change;
  return isWalked ? [own] : withContents(comparison, own, childrenOf(was), childrenOf(is), isGated);
}

function replyChange(was: Field, is: Field): ShapeChange["reply"] {
  if (is.label === "required" && was.label !== "required") return "required";
  return was.label === "implicit" && is.label === "explicit" && was.type === is.type
    ? "optional"
    : "other";
}

/** Marks a change that takes a use away from a released word. Nothing excuses that. */
function taking(change: ShapeChange, word: string): ShapeChange {
  return { ...change, excused: false, evades: word, takesUse: true };
}

/**
 * A field whose `bits` or listed types changed. `isOnlyDescribed` means that the next registry
 * still declares them. That only describes what is sent, so it is a note, whereas dropping the
 * declaration is not. `hidden` are the types that are no longer listed. `shown` are those of a new
 * list, whose contents the gate did not look at before.
 */
export function redeclared(
  comparison: Comparison,
  pair: TypePair,
  use: FieldUse,
  aspect: Aspect,
  {
    isOnlyDescribed,
    hidden = [],
    shown = [],
  }: { isOnlyDescribed: boolean; hidden?: string[]; shown?: string[] },
): Change[] {
  const site = comparison.sites.find(pair, use);
  const change = shapeChange(comparison, use, site, [aspect], isOnlyDescribed);
  if (!pair.sent) return [{ ...change, reply: "other" }];
  const takenFrom = wordOnLostValues(comparison, pair, use.field);
  if (takenFrom !== undefined) return [taking(change, takenFrom)];
  // If one type is dropped from the list, the gate refuses it, so nothing slips through. If the
  // whole list is dropped, the gate stops looking inside, and no longer asks for the words there.
  const unseen = isOnlyDescribed
    ? hidden.filter((name) => !comparison.of.before.has(name))
    : hidden;
  return withContents(comparison, change, unseen, shown, false);
}

export function reshapedRoot(
  comparison: Comparison,
  root: RootPair,
  use: Use,
  aspects: Aspect[],
): Change[] {
  const [from, to] = [root.before.type, root.after.type];
  const site = comparison.sites.ofRoot(root).find((each) => each.use.kind === use.kind);
  const change = shapeChange(comparison, use, site, aspects, comesIntoView(comparison, from, to));
  if (!root.after.sent) return [{ ...change, reply: "other" }];
  return comparable(comparison, from, to)
    ? [change]
    : withContents(comparison, change, [from], [to], needsNewWord(comparison, site));
}

function shapeChange(
  comparison: Comparison,
  use: Use,
  site: Site | undefined,
  aspects: Aspect[],
  isOnlySeenNow: boolean,
): ShapeChange {
  return {
    kind: "shape-changed",
    use,
    aspects: aspects.map(spellAspect),
    limits: releasedLimits(comparison, site),
    excused:
      hasNewWord(comparison, site) ||
      hasNewHarmless(comparison, site) ||
      (isOnlySeenNow && aspects.length === 1),
  };
}

/** The same type, no longer external. Agents read it as they did, and capword now sees how. */
function comesIntoView({ before, after }: Comparison, was: string, is: string): boolean {
  return was === is && isExternal(before, was) && !isExternal(after, is);
}

function hasNewWord(comparison: Comparison, site: Site | undefined): boolean {
  return withStatus(comparison, unconditional(site?.after ?? []), "new").length > 0;
}

/**
 * Whether every message with this use needs a new word. If the word has a `with` list, a new
 * `harmless` entry could let the use through with other commands.
 */
function needsNewWord(comparison: Comparison, site: Site | undefined): boolean {
  const words = withStatus(comparison, unconditional(site?.after ?? []), "new");
  const hasNoLimit = words.some(({ entry }) => !entry.with);
  return hasNoLimit || (words.length > 0 && !hasNewHarmless(comparison, site));
}

function hasNewHarmless(comparison: Comparison, site: Site | undefined): boolean {
  const harmless = (entries: SideEntry[] = []): number =>
    new Set(
      withStatus(comparison, unconditional(entries), "harmless").map(({ entry }) =>
        harmlessKey(entry),
      ),
    ).size;
  return harmless(site?.after) > harmless(site?.before);
}

function harmlessKey(entry: Entry & { why?: string }): string {
  return JSON.stringify([entryKey(entry), entry.why && unwrapped(entry.why)]);
}

/** A released word whose `with` list picks from this `oneof`. */
function wordListing(
  comparison: Comparison,
  { before }: TypePair,
  oneof: string,
): string | undefined {
  const decision = decisionKey({ kind: "oneof", type: before.name, oneof });
  const listing = comparison.sites.all.flatMap((site) =>
    site.before.filter((each) => each.decision === decision),
  );
  return withStatus(comparison, listing, "frozen")[0]?.word;
}

/** A released word on a value, string or key of this field, which the field's new type lacks. */
function wordOnLostValues(
  comparison: Comparison,
  pair: TypePair,
  field: number,
): string | undefined {
  return comparison.sites
    .ofField(pair, field)
    .filter((site) => !existsIn(comparison, "after", site))
    .flatMap((site) => withStatus(comparison, site.before, "frozen"))[0]?.word;
}

/**
 * A released word that loses a command from its `with` list because this field changed its type.
 * The command is the field itself, as an arm, or one of its enum values.
 */
function wordLosingCommand(
  comparison: Comparison,
  pair: TypePair,
  { number: field }: Field,
): string | undefined {
  const arm: Command = { kind: "field", type: pair.after.name, field };
  const isArm = isCommand(comparison.after, arm);
  const loses = (site: Site, { word, entry: { with: list } }: SideEntry): boolean => {
    if (!list || !("type" in list) || list.type !== pair.before.name) return false;
    if (list.kind === "values") return list.field === field;
    return (
      isArm &&
      list.arms.includes(field) &&
      possibleWith(comparison.after, site.use, [arm]).length > 0 &&
      !site.after.some(
        (each) => each.word === word && (!each.entry.with || takesIn(each.entry.with, arm)),
      )
    );
  };
  return comparison.sites.all
    .filter((site) => existsIn(comparison, "after", site))
    .flatMap((site) =>
      withStatus(comparison, site.before, "frozen").filter((owned) => loses(site, owned)),
    )[0]?.word;
}

/**
 * Adds what follows when a field held the message types `from`, and now holds `to`. If a released
 * word covers something inside `from`, the gate would stop asking for it, so the change is not
 * excused. If a new word covers something inside `to`, messages that were let through may now need
 * it.
 *
 * `isGated` means that the field itself needs a new word, so old agents never get it. New words
 * inside then do no harm, and a released word is safe if the types and its entries are the same.
 */
function withContents(
  comparison: Comparison,
  change: ShapeChange,
  from: string[],
  to: string[],
  isGated: boolean,
): Change[] {
  const within = (side: Side, types: string[]): OwnedEntry[] => {
    const inside = reachable(comparison[side], types);
    return allEntries(comparison[side]).filter(
      ({ entry }) => isFieldUse(entry.use) && inside.has(entry.use.type),
    );
  };
  const keyOf = ({ word, entry }: OwnedEntry): string => `${word} ${entryKey(entry)}`;
  const kept = new Set(isGated && from.join() === to.join() ? within("after", to).map(keyOf) : []);
  const lost = withStatus(comparison, within("before", from), "frozen").find(
    (owned) => !kept.has(keyOf(owned)),
  );
  if (lost?.word !== undefined) return [taking(change, lost.word)];
  if (isGated) return [change];
  const needed = ofNewWords(comparison, within("after", to)).map(
    ({ word, entry }): Change => ({
      kind: "word-needed",
      word,
      source: entry,
      entry,
      newPattern: isPatternUse(entry.use),
    }),
  );
  return [change, ...needed];
}
