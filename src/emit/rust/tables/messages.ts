// Messages and their fields as statics, once every use is on its field.
import { groupBy } from "../../../support/collections.js";
import {
  byteStr,
  option,
  type Places,
  type Statics,
  slice,
  sortedPairs,
  str,
  struct,
  utf8,
} from "./statics.js";
import {
  ANY,
  type Choices,
  FIELD_MASK,
  type Field,
  type Message,
  type Messages,
  makeSingle,
  partOf,
} from "./types.js";

/** What the statics below take for the members that they leave out. */
export const BASES = [
  'const MESSAGE: Message = Message { name: "", index: NO_INDEX, is_open: false, near: &[], far: &[], defaults: &[], default_flags: 0 };',
  'const FIELD: Field = Field { name: "", number: 0, label: Label::Optional, wire: VARINT, single: None, once: 0, rule: NO_INDEX, set: None, message: None, is_flat_list: false, values: None, value_uses: &[], patterns: None, watch: None };',
];

const LABELS: Record<string, string> = {
  field: "Label::Implicit",
  repeated: "Label::Repeated",
  map: "Label::Map",
};

export function messageName(statics: Statics, message: Message): string {
  return statics.nameOf(message, `M ${message.name}`);
}

export function fieldName(statics: Statics, field: Field): string {
  return statics.nameOf(field, `F ${field.name} ${field.owner.isEntry ? field.number : ""}`);
}

function wireOf({ kind }: Field): string {
  if (/^(string|bytes|message|map)$/.test(kind)) return "DELIMITED";
  if (/^(float|s?fixed32)$/.test(kind)) return "FIXED32";
  if (/^(double|s?fixed64)$/.test(kind)) return "FIXED64";
  return kind === "group" ? "GROUP" : kind === "external" ? "ANY_WIRE" : "VARINT";
}

function contentOf({ kind, message }: Field): string {
  if (message?.name === ANY) return "Any";
  if (message?.name === FIELD_MASK) return "Mask";
  const [, type, width = 32] = /^(?:enum|(\w*?(?:int|fixed))(\d+))$/.exec(kind) ?? [0, "other"];
  if (type === "other") return "Other";
  if (type === "sint") return `Zigzag(${width})`;
  return `${type === "uint" || type === "fixed" ? "Unsigned" : "Signed"}(${width})`;
}

/** Each pattern's `text` is the bytes that are left of it. */
function trieOf(patterns: Field["patterns"]): string {
  const first = patterns[0]?.text ?? "";
  let shared = 0;
  while (shared < first.length && patterns.every(({ text }) => text[shared] === first[shared]))
    shared++;
  const ending = (isPrefix: boolean): string =>
    option(patterns.find((each) => each.text.length === shared && each.isPrefix === isPrefix)?.use);
  const longer = groupBy(
    patterns.filter(({ text }) => text.length > shared),
    ({ text }) => text.charCodeAt(shared),
  );
  const next = [...longer].map(([byte, some]) => {
    const rest = some.map((each) => ({ ...each, text: each.text.slice(shared + 1) }));
    return [byte, trieOf(rest)] as const;
  });
  const text = byteStr(first.slice(0, shared));
  return struct("Trie", {
    text,
    prefix: ending(true),
    exact: ending(false),
    next: sortedPairs(next),
  });
}

function watchOf(statics: Statics, field: Field, uses: string[]): string {
  const known = [...(field.bits?.keys() ?? [])].reduce((all, bit) => all | (1n << BigInt(bit)), 0n);
  const holds = field.holds?.map((type) => [type.name, `&${messageName(statics, type)}`] as const);
  return struct("Watch", {
    content: `Content::${contentOf(partOf(field, "value"))}`,
    uses: slice(uses),
    known_bits: field.bits ? `0x${known.toString(16)}` : "u64::MAX",
    holds: option(holds && sortedPairs(holds, byteStr)),
  });
}

/** The skim keeps only a frame's first 64 flags. */
function flagBits(fields: Field[]): string | undefined {
  const bits = fields.flatMap(({ single }) =>
    single !== undefined && single < 64 ? `1 << ${single}` : [],
  );
  return bits.join(" | ") || undefined;
}

function hasRule({ set, valueUses, patterns, watched, isListed }: Field): boolean {
  return !!(set || watched || isListed) || valueUses.size > 0 || patterns.length > 0;
}

function isFlatList({ label, message }: Field): boolean {
  if (!message || (label !== "repeated" && label !== "map")) return false;
  return [...message.fields.values()].every((field) => !field.message);
}

function slotKindOf(field: Field): string {
  const { single = 0, message, patterns } = field;
  if (single >= 64 || (message && patterns.length > 0)) return "Other";
  if (wireOf(field) === "DELIMITED") return message ? "Nested" : "Text";
  return wireOf(field) === "VARINT" ? "Number" : "Other";
}

export function declareMessages(statics: Statics, messages: Messages, places?: Places): void {
  const enums = new Set<Choices>();
  const some = (value: string | undefined): string | undefined => value && `Some(&${value})`;

  const slotOf = (field: Field): string => {
    const { single, set, message, values, patterns, watched } = field;
    const wire = wireOf(field);
    if (single === undefined && !(message || values || hasRule(field))) {
      if (wire === "DELIMITED") return "Bytes";
      if (field.label === "repeated" && wire !== "ANY_WIRE") return `Packed(${wire})`;
      return wire === "VARINT" ? "Varint" : `Plain(${wire})`;
    }
    if (values) enums.add(values);
    const bytes = patterns.map((pattern) => ({ ...pattern, text: utf8(pattern.text) }));
    const members = {
      name: str(field.name),
      number: field.number,
      label: LABELS[field.label],
      wire,
      single: single === undefined ? undefined : option(single),
      once: flagBits([field]),
      rule: hasRule(field) ? places?.fields.add(fieldName(statics, field)) : undefined,
      set: set && option(set),
      message: some(message && messageName(statics, message)),
      is_flat_list: isFlatList(field) || undefined,
      values: some(values && statics.nameOf(values, `E ${values.name}`)),
      value_uses: field.valueUses.size > 0 ? sortedPairs(field.valueUses) : undefined,
      patterns: bytes.length > 0 ? some(trieOf(bytes)) : undefined,
      watch: some(watched && watchOf(statics, field, watched)),
    };
    statics.declare(fieldName(statics, field), "Field", struct("Field", members, "FIELD"));
    return `${slotKindOf(field)}(&${fieldName(statics, field)})`;
  };

  for (const message of messages.values()) {
    const fields = [...message.fields.values()];
    const defaults = fields.filter(
      ({ values, patterns }) => message.isEntry && (values || patterns.length > 0),
    );
    defaults.forEach(makeSingle);
    const slots = new Map(fields.map((field) => [field.number, slotOf(field)]));
    const isNear = (number: number): boolean => number < 32 + 2 * slots.size;
    const last = [...slots.keys()].filter(isNear).reduce((a, b) => Math.max(a, b), 0);
    const far = [...slots].filter(([number]) => !isNear(number));
    const members = {
      name: str(message.name),
      index: fields.some(hasRule) ? places?.messages.add(messageName(statics, message)) : undefined,
      is_open: message.isOpen || undefined,
      near: slice(Array.from({ length: last + 1 }, (_, at) => slots.get(at) ?? "Unknown")),
      far: far.length > 0 ? sortedPairs(far) : undefined,
      default_flags: flagBits(defaults),
      defaults:
        defaults.length > 0
          ? slice(defaults.map((field) => `&${fieldName(statics, field)}`))
          : undefined,
    };
    statics.declare(
      messageName(statics, message),
      "Message",
      struct("Message", members, "MESSAGE"),
    );
  }
  for (const values of enums) {
    const numbers = [...values.numbers.values()].sort((a, b) => a - b);
    const type = `[i32; ${numbers.length}]`;
    statics.declare(statics.nameOf(values, ""), type, `[${numbers.join(", ")}]`);
  }
}
