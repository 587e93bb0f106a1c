// A message or an enum to what stands between its braces in a lock. These are most of a lock, and
// to write them directly is quicker than to make records and lay those out.

import { derived, known } from "../../base/collections.js";
import type { EnumType, Field, MessageType, Range } from "../types.js";

const quoted = JSON.stringify;

export const messageText = derived(({ name, external, fields, reserved }: MessageType) => {
  const lines = ascending(fields).map((number) => fieldLine(known(fields, number)));
  const leaf = external ? ',\n      "external": true' : "";
  return `      "name": ${quoted(name)}${leaf}${list("fields", lines)}${reservedList(reserved)}`;
});

export const enumText = derived(({ name, values, reserved }: EnumType) => {
  const lines = ascending(values).map(
    (number) => `{"number":${number},"names":${quoted(values.get(number))}}`,
  );
  return `      "name": ${quoted(name)}${list("values", lines)}${reservedList(reserved)}`;
});

function ascending(byNumber: Map<number, unknown>): number[] {
  const numbers = [...byNumber.keys()];
  return ascends(numbers) ? numbers : numbers.sort((a, b) => a - b);
}

export function ascends(numbers: number[]): boolean {
  return numbers.every((number, index) => index === 0 || number > (numbers[index - 1] ?? 0));
}

function fieldLine(field: Field): string {
  const { number, name, label, kind, type } = field;
  const optional =
    member("key", field.key) +
    member("oneof", field.oneof) +
    member("default", field.default) +
    member("group", field.group) +
    member("embedded", field.embedded) +
    member("holds", field.holds) +
    member("bits", field.bits) +
    member("json", field.json);
  return `{"number":${number},"name":${quoted(name)},"label":"${label}","kind":"${kind}","type":${quoted(type)}${optional}}`;
}

function member(key: string, value: unknown): string {
  return value === undefined ? "" : `,"${key}":${quoted(value)}`;
}

function list(key: string, lines: string[]): string {
  const members = lines.length > 0 ? `\n        ${lines.join(",\n        ")}\n      ` : "";
  return `,\n      "${key}": [${members}]`;
}

function reservedList(ranges: Range[]): string {
  const lines = ranges.map((range) => quoted(range));
  return lines.length > 0 ? list("reserved", lines) : "";
}
