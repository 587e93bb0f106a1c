// The pass over `announced`, by which a field of a reply stands for a word.
// In: the comparison. Out: the released words whose `announced` changed, and the new words that
// released agents may already announce. A retired word keeps its `announced`, so that no new word
// can reuse it.

import type { Contract } from "../../../contract/contract.js";
import { reachable, receivedTypes, rootsOf } from "../../../contract/reach.js";
import { samplesOf } from "../../../contract/semantics/samples.js";
import { spellShort } from "../../../contract/spelling.js";
import { fieldOf, lastName } from "../../../contract/types.js";
import { type FieldUse, isPossible, localKey, matches, methodUse } from "../../../contract/uses.js";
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
 * Whether `use` is the usual next step from `old`: another bit of the same field, or a lower bound
 * such as `version >= 3` after `version >= 2`. A number can have both uses, but old agents are
 * taken not to send one. A bit and a bound do not mix in this way: released bits 1 and 2 add up to
 * `>= 3`.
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
 * Whether released agents could already send this use in a reply.
 *
 *   declared   The release has this field, enum value, named bit or listed type, so they could.
 *   unknown    It is a number, a string or an unnamed bit, and the release does not say.
 *   new        The release lacks it, so they could not.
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
      !(
        method && [...before.receives, ...(before.serves ?? [])].includes(methodUse(method).service)
      ) &&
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
