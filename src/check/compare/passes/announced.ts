// The pass over how words are announced, where that is not by their names.
// In: the comparison. Out: the released words whose `announced` changed, and the new words that
// released agents may already announce. A retired word keeps its own, so no new word can take it.

import type { Contract } from "../../../contract/contract.js";
import { reachable, receivedTypes, rootsOf } from "../../../contract/reach.js";
import { samplesOf } from "../../../contract/semantics/samples.js";
import { spellShort } from "../../../contract/spelling.js";
import { fieldOf, lastName } from "../../../contract/types.js";
import { type FieldUse, isPossible, localKey, matches } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import type { Comparison } from "../comparison.js";

export function diffAnnounced(comparison: Comparison): Change[] {
  return [...changed(comparison), ...announcedAlready(comparison)];
}

/** How many of the messages that have the use `old` have `use` too, if any do. */
export function shareOf(types: Contract, old: FieldUse, use: FieldUse): "all" | "some" | undefined {
  if (old.type !== use.type || old.field !== use.field) return undefined;
  const sent = samplesOf(types, use.type, fieldOf(types, use), [], [use, old]).filter((each) =>
    matches(old, each),
  );
  const shared = sent.filter((each) => matches(use, each));
  if (shared.length === 0) return undefined;
  return shared.length === sent.length ? "all" : "some";
}

/**
 * A bit after a bit, or a version after a version: it overlaps `old`, and old agents do not send it.
 * That does not hold between the two, as released bits may add up to a new bound.
 */
export function isNextStep(old: FieldUse, use: FieldUse): boolean {
  if (use.kind === "bit" || old.kind === "bit") return use.kind === old.kind;
  return "operator" in use && use.operator.startsWith(">");
}

function announcedAlready(comparison: Comparison): Change[] {
  const { before, after } = comparison;
  const announcing = [...after.words.values()].filter(({ announced }) => announced);
  const released = announcing.filter(({ name }) => before.words.get(name)?.announced);
  return announcing.flatMap(
    ({ name: word, announced: use, tightens, provisional, retired }): Change[] => {
      if (!use || retired !== undefined || before.words.has(word)) return [];
      const by = released.find(
        ({ announced: other }) => other && shareOf(after, other, use) === "all",
      )?.name;
      const standing = by === undefined ? standingOf(comparison, use) : "declared";
      if (standing === "new") return [];
      const isFault = standing === "declared" && tightens === undefined && !provisional;
      return [{ kind: "announced-already", word, by, isFault }];
    },
  );
}

/**
 * What the release says of a use of a received message. It `declared` its fields, enum values, named
 * bits and listed types. Which numbers, strings or unnamed bits its agents send is `unknown`.
 */
function standingOf(
  { before, after, of, roots }: Comparison,
  use: FieldUse,
): "declared" | "unknown" | "new" {
  const standings = (of.after.get(use.type) ?? []).map(({ before: { name: type, fields } }) => {
    const was = fields.get(use.field);
    if (!was || !receivedTypes(before).has(type)) return "new";
    if (use.kind === "field") return "declared";
    const isListed =
      (use.kind === "value" && was.kind === "enum") ||
      (use.kind === "bit" && was.bits !== undefined) ||
      (use.kind === "held" && was.holds !== undefined);
    if (!isListed) return "unknown";
    return isPossible(before, { ...use, type }) ? "declared" : "new";
  });
  if (standings.includes("declared")) return "declared";
  // Agents may have sent a message long before the registry listed it under `receives`.
  const unwatched = rootsOf(after).filter(
    ({ type, sent, method }) =>
      !sent &&
      !(method && before.receives.includes(method.split("/")[0] ?? "")) &&
      !roots.some(({ after: root }) => !root.sent && root.type === type),
  );
  const isUnwatched = reachable(
    after,
    unwatched.map(({ type }) => type),
  ).has(use.type);
  return isUnwatched || standings.includes("unknown") ? "unknown" : "new";
}

function changed({ before, after, of }: Comparison): Change[] {
  const isSame = (was: FieldUse, is: FieldUse | undefined): boolean => {
    if (!is || localKey(was) !== localKey(is)) return false;
    const pairs = of.before.get(was.type);
    return pairs
      ? pairs.every((pair) => pair.after.name === is.type)
      : lastName(was.type) === lastName(is.type);
  };
  return [...after.words.values()].flatMap(({ name: word, announced: is, retired }): Change[] => {
    const old = before.words.get(word);
    const was = old?.announced;
    if (was) {
      const isGone =
        retired !== undefined &&
        !is &&
        !of.before.get(was.type)?.some((pair) => pair.after.fields.has(was.field));
      return isSame(was, is) || isGone
        ? []
        : [{ kind: "announced-changed", word, was: spellShort(before, was) }];
    }
    return old && is ? [{ kind: "announced-set", word }] : [];
  });
}
