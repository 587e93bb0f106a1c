// In: a field as it was released, and as it is now. Out: the aspects of its shape that differ.

import { groupBy } from "../../base/collections.js";
import { type Field, isSingular, type Types, valueName } from "../../contract/types.js";
import { isExternal } from "../../contract/well-known.js";
import { comparable, type Pairing, sameType, type TypePair } from "./pairs.js";

/** Each released `oneof`'s name now. Its name is not on the wire, so its arms decide. */
export function pairOneofs({ before, after }: TypePair): Map<string, string> {
  const arms = [...before.fields.values()].flatMap(({ number, oneof: was }) => {
    const is = after.fields.get(number)?.oneof;
    return was !== undefined && is !== undefined ? [{ was, is }] : [];
  });
  const weight = (group: typeof arms): number =>
    group.length + (group[0]?.was === group[0]?.is ? 0.5 : 0);
  const groups = [...groupBy(arms, ({ was, is }) => `${was} ${is}`).values()].sort(
    (a, b) => weight(b) - weight(a),
  );
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const [arm] of groups) {
    if (!arm || names.has(arm.was) || taken.has(arm.is)) continue;
    names.set(arm.was, arm.is);
    taken.add(arm.is);
  }
  return names;
}

/** One way in which a field, method or root differs. */
export interface Aspect {
  of:
    | "type"
    | "default"
    | "presence"
    | "cardinality"
    | "oneof"
    | "embedded message"
    | "masked message"
    | "name in a FieldMask's paths"
    | "streaming"
    | "bits"
    | "listed types";
  from: string;
  to: string;
}

/** As a `Change` gives it to the library's users. Nothing reads it back. */
export function spellAspect({ of, from, to }: Aspect): string {
  return `its ${of}, from ${from} to ${to}`;
}

export function changedAspects(
  pairing: Pairing,
  was: Field,
  is: Field,
  oneofs: Map<string, string>,
): Aspect[] {
  const aspects: Aspect[] = [];
  const note = (of: Aspect["of"], from = "none", to = "none"): number =>
    aspects.push({ of, from, to });
  // An external type's presence is not known, since it may be an enum.
  const isKnown = !isExternal(pairing.before, was.type) && !isExternal(pairing.after, is.type);
  if (!sameType(pairing, was, is))
    note("type", typeOf(pairing.before, was), typeOf(pairing.after, is));
  else if (comparedDefault(was) !== comparedDefault(is))
    note("default", defaultOf(pairing.before, was), defaultOf(pairing.after, is));
  if (was.label !== is.label && was.key === is.key) {
    if (!isSingular(was) || !isSingular(is)) note("cardinality", cardinality(was), cardinality(is));
    else if (isKnown || was.label === "required" || is.label === "required")
      note("presence", was.label, is.label);
  }
  const stays =
    was.oneof === undefined
      ? is.oneof === undefined
      : is.oneof !== undefined && oneofs.get(was.oneof) === is.oneof;
  if (!stays) note("oneof", was.oneof, is.oneof === was.oneof ? "one with other arms" : is.oneof);
  const bothEmbed = was.embedded !== undefined && is.embedded !== undefined;
  if (
    bothEmbed
      ? !comparable(pairing, was.embedded ?? "", is.embedded ?? "")
      : was.embedded !== is.embedded
  ) {
    note("embedded message", was.embedded, is.embedded);
  }
  return aspects;
}

export function typeName(types: Types, name: string): string {
  return isExternal(types, name) ? `the external ${name}` : name;
}

function typeOf(types: Types, { type: name, key, group }: Field): string {
  const type = typeName(types, name);
  return key ? `map<${key}, ${type}>` : group ? `group ${type}` : type;
}

/** Some locks have a sign on NaN. */
function comparedDefault({ type, default: text }: Field): string | undefined {
  return text === "-NaN" && (type === "float" || type === "double") ? "NaN" : text;
}

function cardinality(field: Field): string {
  return isSingular(field) ? "singular" : field.label;
}

function defaultOf(types: Types, field: Field): string {
  if (field.kind === "enum") return valueName(types, field, Number(field.default ?? 0));
  if (field.default === undefined) return "zero";
  return field.type === "string" || field.type === "bytes"
    ? JSON.stringify(field.default)
    : field.default;
}
