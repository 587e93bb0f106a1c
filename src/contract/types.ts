import { derived, known } from "../base/collections.js";

export const SCALARS = [
  "double",
  "float",
  "int32",
  "int64",
  "uint32",
  "uint64",
  "sint32",
  "sint64",
  "fixed32",
  "fixed64",
  "sfixed32",
  "sfixed64",
  "bool",
  "string",
  "bytes",
] as const;

const scalars = new Set<string>(SCALARS);

export function isScalar(type: string): boolean {
  return scalars.has(type);
}

/** Cardinality and presence in one: the first three are singular. */
export const LABELS = ["implicit", "explicit", "required", "repeated", "map"] as const;
export type Label = (typeof LABELS)[number];

export const MAX_FIELD_NUMBER = 2 ** 29 - 1;

export interface Field {
  number: number;
  name: string;
  label: Label;
  /** For a map, `kind` and `type` describe its values. */
  kind: "scalar" | "enum" | "message";
  /** A scalar's keyword, or a full name. */
  type: string;
  /** A map's key type. */
  key?: string;
  oneof?: string;
  /** Present where it is not the type's zero. An enum's default is its number. */
  default?: string;
  /** A proto2 group, or a delimited message in an edition. */
  group?: true;
  /** The full name of the message that this `bytes` field holds. */
  embedded?: string;
  /** The full names, sorted, of the messages that this `Any` may hold. Without it, it is a leaf. */
  holds?: string[];
  /** The full name of the message whose fields this `FieldMask` names. */
  masks?: string;
  /** The full name of the enum whose values this integer holds as bits. */
  bits?: string;
  /** The JSON name, where it is not the derived one. */
  json?: string;
  /** Its validation rules, sorted, such as `uint32.lte = 8`. */
  rules?: string[];
  /** An `int32` that is a `google.protobuf.NullValue`. Only JSON shows that, so the lock leaves it out. */
  isNull?: true;
  /** Its strings need not be UTF-8, as in proto2. Only `verify` asks, so the lock leaves it out. */
  skipsUtf8Check?: true;
}

/** Both ends are included. */
export type Range = [from: number, to: number];

export interface MessageType {
  name: string;
  fields: Map<number, Field>;
  reserved: Range[];
  /** Its package is under `protocol.external`. It has no fields here, and may really be an enum. */
  external?: true;
}

export interface EnumType {
  name: string;
  /** Each number's names: the first declared, then its aliases. */
  values: Map<number, string[]>;
  reserved: Range[];
}

export interface Method {
  name: string;
  request: string;
  response: string;
  streams?: "request" | "response" | "both";
}

export interface Service {
  name: string;
  methods: Map<string, Method>;
}

/** Types by full name, without a leading dot. */
export interface Types {
  messages: Map<string, MessageType>;
  enums: Map<string, EnumType>;
  services: Map<string, Service>;
}

export function lastName(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

export function fieldOf(types: Types, at: { type: string; field: number }): Field {
  return known(known(types.messages, at.type).fields, at.field);
}

/** The message that a walk enters through this field. */
export function childOf(field: Field): string | undefined {
  return field.kind === "message" ? field.type : field.embedded;
}

/** That message, and each type that it may hold as an `Any`. */
export function childrenOf(field: Field): string[] {
  const child = childOf(field);
  return child === undefined ? [] : [child, ...(field.holds ?? [])];
}

/** The fields that name another type. Ask only after `declareContents`, which changes fields. */
export const linksOf = derived(({ fields }: MessageType) =>
  [...fields.values()].filter(
    ({ kind, type, embedded, holds, bits }) =>
      kind !== "scalar" || !scalars.has(type) || (embedded ?? holds ?? bits) !== undefined,
  ),
);

export const ANY = "google.protobuf.Any";
export const FIELD_MASK = "google.protobuf.FieldMask";

/** The scalar that a wrapper holds in its field 1, such as `uint32` for a `UInt32Value`. */
export function wrappedIn({ type }: Field): string | undefined {
  return /^google\.protobuf\.(U?Int(?:32|64)|Bool|String)Value$/.exec(type)?.[1]?.toLowerCase();
}

/** The type of the field's value to a use, which sees through a wrapper. */
export function scalarOf(field: Field): string | undefined {
  return field.kind === "scalar" ? field.type : wrappedIn(field);
}

/** Whether a key in a use is that of a `Struct`. In a map of them, it is the map's own. */
export function hasStructKeys({ type, key }: Field): boolean {
  return type === "google.protobuf.Struct" && key === undefined;
}

export function hasStringKeys(field: Field): boolean {
  return field.key === "string" || hasStructKeys(field);
}

export function bitWidth(field: Field): number {
  return (wrappedIn(field) ?? field.type).endsWith("64") ? 64 : 32;
}

/** The lowest and highest number that the field can hold, if it is an integer. */
export function integerRange(field: Field): [bigint, bigint] | undefined {
  const type = scalarOf(field) ?? "";
  if (field.isNull || !/(32|64)$/.test(type)) return undefined;
  const size = 1n << BigInt(bitWidth(field));
  return /^[uf]/.test(type) ? [0n, size - 1n] : [-size / 2n, size / 2n - 1n];
}

/** The enum that `protocol.bits` gives a field, if it has one. */
export function bitsEnum(types: Types, field: Field): EnumType | undefined {
  return field.bits === undefined ? undefined : types.enums.get(field.bits);
}

/** The bits that an integer field may have: those of its `bits` enum, or else all. */
export function knownBits(types: Types, field: Field): bigint {
  if (field.bits === undefined) return (1n << BigInt(bitWidth(field))) - 1n;
  const values = [...known(types.enums, field.bits).values.keys()];
  return values.reduce((mask, value) => mask | BigInt(value >>> 0), 0n);
}

/** The positions of the bits that are set, from 0. */
export function bitsIn(mask: bigint): number[] {
  return [...mask.toString(2)].reverse().flatMap((digit, bit) => (digit === "1" ? [bit] : []));
}

export function isSingular(field: Field): boolean {
  return field.label !== "repeated" && field.label !== "map";
}

/** The enum numbers that put this field on the wire. */
export function settingValues(types: Types, field: Field): number[] {
  const values = [...known(types.enums, field.type).values.keys()];
  return field.label === "implicit" ? values.filter((value) => value !== 0) : values;
}

export function valueName(types: Types, field: Field, value: number): string {
  return types.enums.get(field.type)?.values.get(value)?.[0] ?? String(value);
}

export function armsOf(message: MessageType, oneof: string): Field[] {
  return [...message.fields.values()].filter((field) => field.oneof === oneof);
}

export function inRanges(ranges: Range[], number: number): boolean {
  return ranges.some((range) => range[0] <= number && number <= range[1]);
}

/** Sorts ranges and joins those that touch, so that equal sets are written alike. */
export function joinRanges(ranges: Range[]): Range[] {
  if (ranges.length < 2) return ranges;
  const joined: Range[] = [];
  for (const [from, to] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && from <= last[1] + 1) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  return joined;
}

/** The first number above those in use that is neither reserved nor protobuf's own. */
export function nextFreeNumber(used: Iterable<number>, reserved: Range[]): number {
  let next = 1;
  for (const number of used) next = Math.max(next, number + 1);
  for (const [from, to] of joinRanges([...reserved, [19000, 19999]])) {
    if (from <= next && next <= to) next = to + 1;
  }
  return next;
}

export function derivedJsonName(name: string): string {
  return name.replace(/_+(.?)/g, (_, letter: string) => letter.toUpperCase());
}

const WIRE_TYPES = new Map(
  Object.entries({
    double: 1,
    fixed64: 1,
    sfixed64: 1,
    string: 2,
    bytes: 2,
    float: 5,
    fixed32: 5,
    sfixed32: 5,
  }),
);

/** The wire type of one element, when it is not packed. */
export function wireOf({ kind, type, group }: Pick<Field, "kind" | "type" | "group">): number {
  if (kind === "message") return group ? 3 : 2;
  return kind === "enum" ? 0 : (WIRE_TYPES.get(type) ?? 0);
}

export function jsonName({ name, json }: Field): string {
  return json ?? derivedJsonName(name);
}
