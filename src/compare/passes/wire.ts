// Walks the paired types, for changes to what was released and for additions.

import { type Naming, namings, unwrapped } from "../../model/contract.js";
import { reachable } from "../../model/reach.js";
import { childOf, type Field, type MessageType, settingValues } from "../../model/types.js";
import { type Entry, entryKey, type FieldUse, isFieldUse, isPatternUse } from "../../model/uses.js";
import { isExternal } from "../../model/well-known.js";
import { choiceId } from "../../semantics/travels-with.js";
import { ensure, known } from "../../support/collections.js";
import type { Change } from "../changes.js";
import { type Comparison, having, releasedLimits } from "../comparison.js";
import { diffNumbers, type NumberDiff, type Numbering } from "../numbers.js";
import { comparable, type Side, sameType, type TypePair } from "../pairs.js";
import { changedAspects, pairOneofs } from "../shapes.js";
import { existsIn, type Held, type Site } from "../sites.js";

/** A new field or enum value of a type that the released contract reached. */
export interface NewMember {
  pair: TypePair;
  use: FieldUse;
}

export type ShapeChange = Change & { kind: "shape-changed" };

export function diffWire(comparison: Comparison): { changes: Change[]; members: NewMember[] } {
  const changes: Change[] = [];
  const members: NewMember[] = [];
  const enumDiffs = new Map<string, NumberDiff>();
  const renumbered = new Map<string, Set<number>>();

  for (const pair of comparison.pairs) {
    if (isUntouched(comparison, pair)) continue;
    const type = pair.after.name;
    const useOf = (field: number): FieldUse => ({ kind: "field", type, field });
    const {
      moved,
      added,
      changes: found,
    } = diffNumbers(numbering(pair.before), numbering(pair.after), useOf);
    changes.push(...found);
    members.push(...added.map((field) => ({ pair, use: useOf(field) })));
    const oneofs = pairOneofs(pair);
    for (const [field, was] of pair.before.fields) {
      const is = pair.after.fields.get(field);
      if (!is || moved.has(field)) continue;
      const aspects = changedAspects(comparison, was, is, oneofs);
      if (aspects.length > 0)
        changes.push(...reshaped(comparison, { pair, use: useOf(field) }, was, is, aspects));
      if (is.kind !== "enum" || !sameType(comparison, was, is)) continue;
      const values = ensure(enumDiffs, `${was.type} ${is.type}`, () => {
        const diff = diffNumbers(
          known(comparison.before.enums, was.type),
          known(comparison.after.enums, is.type),
          () => undefined,
        );
        changes.push(...diff.changes);
        return diff;
      });
      if (values.moved.size > 0) moved.add(field);
      const setting =
        values.added.length > 0 && pair.sent
          ? new Set(settingValues(comparison.after, is))
          : undefined;
      for (const value of values.added.filter((each) => setting?.has(each))) {
        members.push({ pair, use: { kind: "value", type, field, value } });
      }
    }
    if (moved.size > 0) renumbered.set(type, moved);
  }
  blameRenumbered(comparison, renumbered);
  return { changes, members };
}

/** Reading the lock shares the types that did not change. */
function isUntouched({ before, after }: Comparison, pair: TypePair): boolean {
  if (pair.before !== pair.after) return false;
  for (const { kind, type, embedded } of pair.after.fields.values()) {
    if (embedded !== undefined) return false;
    if (kind === "enum" && before.enums.get(type) !== after.enums.get(type)) return false;
    if (isExternal(before, type) !== isExternal(after, type)) return false;
  }
  return true;
}

function numbering({ name, fields, reserved }: MessageType): Numbering {
  return {
    name,
    reserved,
    values: new Map([...fields].map(([number, field]) => [number, [field.name]])),
  };
}

/** The registry names fields, so it follows a name to its new number. That is no second fault. */
function blameRenumbered(
  { sites, blamed, renumbered: followers }: Comparison,
  renumbered: Map<string, Set<number>>,
): void {
  for (const site of renumbered.size > 0 ? sites.all : []) {
    const follows = site.after.some(({ entry: { with: choice } }) => {
      if (!choice || !("type" in choice)) return false;
      const fields = choice.kind === "arms" ? choice.arms : [choice.field];
      return fields.some((field) => renumbered.get(choice.type)?.has(field));
    });
    if (follows || (isFieldUse(site.use) && renumbered.get(site.use.type)?.has(site.use.field))) {
      blamed.add(site);
      followers.add(site);
    }
  }
}

/** Whether a new word names the site, or a `harmless` entry that was not there before. */
export function isNewlyNamed(comparison: Comparison, site: Site | undefined): boolean {
  if (!site) return false;
  const harmless = (entries: Held[]): number => {
    const keys = having(comparison, entries, "harmless").map(({ entry }) => harmlessKey(entry));
    return new Set(keys).size;
  };
  return (
    having(comparison, site.after, "new").length > 0 || harmless(site.after) > harmless(site.before)
  );
}

function harmlessKey(entry: Entry & { why?: string }): string {
  return `${entryKey(entry)} ${unwrapped(entry.why ?? "")}`;
}

function leavesOneof(was: Field, aspects: string[]): boolean {
  return was.oneof !== undefined && aspects.some((aspect) => aspect.startsWith("its oneof"));
}

/** A released word with a list that draws on this arm's `oneof`. */
function listerOf(comparison: Comparison, { before }: TypePair, arm: Field): string | undefined {
  const id = choiceId(comparison.before, { kind: "arms", type: before.name, arms: [arm.number] });
  return namings(comparison.before).find(
    (naming) =>
      naming.entry.with &&
      comparison.standing(naming) === "frozen" &&
      choiceId(comparison.before, naming.entry.with) === id,
  )?.word;
}

function reshaped(
  comparison: Comparison,
  { pair, use }: NewMember,
  was: Field,
  is: Field,
  aspects: string[],
): Change[] {
  const site = comparison.sites.find(pair, use);
  const change: ShapeChange = {
    kind: "shape-changed",
    use,
    aspects,
    limits: releasedLimits(comparison, site),
    excused:
      isNewlyNamed(comparison, site) ||
      (aspects.length === 1 && was.key === is.key && comesIntoView(comparison, was.type, is.type)),
  };
  const hasNewWord = having(comparison, site?.after ?? [], "new").length > 0;
  if (!pair.sent || hasNewWord) return [change];

  // An old agent keeps only the last arm, so one that leaves its oneof could replace a listed one.
  const lister = leavesOneof(was, aspects) ? listerOf(comparison, pair, was) : undefined;
  if (lister !== undefined) return [{ ...change, excused: false, evades: lister }];

  const isRetyped = !sameType(comparison, was, is);
  const ofValues = isRetyped ? releasedWordOnValues(comparison, pair, use.field) : undefined;
  if (ofValues !== undefined) return [{ ...change, excused: false, evades: ofValues }];
  const [from, to] = [childOf(was), childOf(is)];
  const isWalked = !isRetyped && from && to && comparable(comparison, from, to);
  return isWalked ? [change] : withContents(comparison, change, site, from, to);
}

/** The same type, no longer external. Agents read it as they did, and capword now sees how. */
export function comesIntoView({ before, after }: Comparison, was: string, is: string): boolean {
  return was === is && isExternal(before, was) && !isExternal(after, is);
}

/** A released word on a value, string or key of this field, which the field's new type lacks. */
function releasedWordOnValues(
  comparison: Comparison,
  pair: TypePair,
  field: number,
): string | undefined {
  return comparison.sites.all
    .filter(({ use, ...site }) => site.pair === pair && isFieldUse(use) && use.field === field)
    .filter((site) => site.use.kind !== "field" && !existsIn(comparison, "after", site))
    .flatMap((site) => having(comparison, site.before, "frozen"))[0]?.word;
}

/**
 * A change of shape may hide the message `from`, with the words that its contents need, and show
 * the message `to`, whose contents may need new words.
 */
export function withContents(
  comparison: Comparison,
  change: ShapeChange,
  site: Site | undefined,
  from: string | undefined,
  to: string | undefined,
): Change[] {
  if (having(comparison, site?.after ?? [], "new").length > 0) return [change];
  const within = (side: Side, type: string | undefined): Naming[] => {
    const inside = reachable(comparison[side], type === undefined ? [] : [type]);
    return namings(comparison[side]).filter(
      ({ entry }) => isFieldUse(entry.use) && inside.has(entry.use.type),
    );
  };
  const evades = within("before", from).find(
    (each) => comparison.standing(each) === "frozen",
  )?.word;
  if (evades !== undefined) return [{ ...change, excused: false, evades }];
  const needed = within("after", to).flatMap(({ word, entry }): Change[] =>
    word !== undefined && comparison.standing({ word }) === "new"
      ? [{ kind: "word-needed", word, source: entry, entry, newPattern: isPatternUse(entry.use) }]
      : [],
  );
  return [change, ...needed];
}
