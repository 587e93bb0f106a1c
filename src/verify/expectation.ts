// Whether a reply has at least the values of an example's `expect`.
import {
  ANY,
  type ExampleMessage,
  type ExampleValue,
  exampleToJson,
  fieldToJson,
  inKeyOrder,
  typeInUrl,
} from "../contract/examples.js";
import {
  childOf,
  type Field,
  fieldOf,
  isSingular,
  jsonName,
  type Types,
} from "../contract/types.js";
import { isLeaf } from "../contract/well-known.js";
import { NO_JSON_FORM } from "../load/proto-json/index.js";
import { clipped } from "./lines.js";
import { itemText } from "./replies.js";
import { flow } from "./show.js";

function differs(path: string, found: string | undefined, wanted: string): string[] {
  return [`${path || "the reply"}: ${clipped(found ?? "absent")} (expected ${clipped(wanted)})`];
}

/** One line for each value that the reply lacks. */
export function mismatches(
  types: Types,
  type: string,
  wanted: ExampleValue,
  found: ExampleValue,
  path = "",
): string[] {
  const [expected, reply] = [wanted as ExampleMessage, found as ExampleMessage];
  if (type === ANY && expected["@type"] === reply["@type"] && expected.value && reply.value)
    return mismatches(types, typeInUrl(String(reply["@type"])), expected.value, reply.value, path);
  // An example keeps a FloatValue's digits as they were written, which may be more than 32 bits hold.
  if (type === "google.protobuf.FloatValue" && float(found) === float(wanted)) return [];
  if (isLeaf(types, type)) {
    const [a, b] = [found, wanted].map((each) =>
      flow(inKeyOrder(exampleToJson(types, type, each))),
    );
    return hasAtLeast(found, wanted) ? [] : differs(path, a, b ?? "");
  }
  return Object.entries(expected).flatMap(([number, value]) => {
    const field = fieldOf(types, { type, field: Number(number) });
    const at = path ? `${path}.${jsonName(field)}` : jsonName(field);
    return fieldMismatches(types, field, value, reply[number], at);
  });
}

function float(value: ExampleValue): number {
  return Math.fround(Number(value));
}

/** For a well-known type, such as a `Struct`. */
function hasAtLeast(found: ExampleValue | undefined, wanted: ExampleValue): boolean {
  if (typeof wanted !== "object" || typeof found !== "object" || !wanted || !found)
    return found === wanted;
  // `{}` asks for a `Struct`, which a NaN is not.
  if (NO_JSON_FORM in found) return false;
  if (Array.isArray(wanted) || Array.isArray(found))
    return flow(inKeyOrder(found)) === flow(inKeyOrder(wanted));
  return Object.entries(wanted).every(([key, value]) => hasAtLeast(found[key], value));
}

function fieldMismatches(
  types: Types,
  field: Field,
  wanted: ExampleValue,
  found: ExampleValue | undefined,
  path: string,
): string[] {
  const child = childOf(field);
  const text = (item: ExampleValue): string =>
    child === undefined ? itemText(types, field, item) : flow(exampleToJson(types, child, item));
  const compare = (want: ExampleValue, item: ExampleValue | undefined, at: string): string[] => {
    if (item === undefined) return differs(at, undefined, text(want));
    if (child !== undefined) return mismatches(types, child, want, item, at);
    return item === want ? [] : differs(at, text(item), text(want));
  };
  if (isSingular(field)) return compare(wanted, found, path);

  const items = new Map(Object.entries((found ?? {}) as ExampleMessage));
  const wants = Object.entries(wanted as ExampleMessage);
  // The zero of a list or a map is to be empty.
  if (wants.length === 0 && found && items.size > 0)
    return differs(path, flow(fieldToJson(types, field, found)), flow(wanted));
  if (field.label === "map")
    return wants.flatMap(([key, want]) => compare(want, items.get(key), `${path}[${flow(key)}]`));

  // Each expected element needs one of its own, in any order.
  const table = wants.map(([, want]) =>
    [...items].map(([index, item]) => compare(want, item, `${path}[${index}]`)),
  );
  const owners = new Map<number, number>();
  const seat = (row: number, asked: Set<number>): boolean =>
    (table[row] ?? []).some((lines, column) => {
      if (lines.length > 0 || asked.has(column)) return false;
      asked.add(column);
      const owner = owners.get(column);
      return (owner === undefined || seat(owner, asked)) && Boolean(owners.set(column, row));
    });
  const unseated = [...wants.entries()].filter(([row]) => !seat(row, new Set()));
  return unseated.flatMap(([row, [, want]]) => {
    const spare = (table[row] ?? []).filter((_, column) => !owners.has(column));
    const [nearest] = spare.sort((a, b) => a.length - b.length);
    return nearest ?? compare(want, undefined, `${path}[${items.size}]`);
  });
}
