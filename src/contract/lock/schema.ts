import * as z from "zod/mini";
import type { ExampleMessage } from "../examples.js";
import { LABELS } from "../types.js";
import { OPERATORS } from "../use-kinds/bound.js";
import type { FieldUse, Use } from "../uses.js";

const text = z.string();
const int = z.int();
const texts = z.array(text);
const maybe = z.optional(text);
const onlyTrue = z.optional(z.literal(true));
const reserved = z.optional(z.array(z.tuple([int, int])));
const atField = { type: text, field: int };

const pattern = { text, prefix: z.boolean() };
const glob = z.optional(texts.check(z.minLength(1)));
const bound = { operator: z.enum(OPERATORS), bound: text.check(z.regex(/^-?\d{1,20}$/)) };

type Keys<T> = { [Key in Exclude<keyof T, "kind" | "type" | "field">]-?: z.ZodMiniType<T[Key]> };

/** What each kind of use has beside its type and field. */
const DETAILS: { [Each in FieldUse as Each["kind"]]: Keys<Each> } = {
  field: {},
  number: bound,
  value: { value: int },
  bool: { is: z.boolean() },
  string: pattern,
  key: pattern,
  text: { key: glob, glob, not: onlyTrue },
  bit: { bit: int.check(z.gte(0), z.lt(64)) },
  count: bound,
  held: { message: text },
};

const use = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("root"), type: text }),
  z.strictObject({ kind: z.literal("service"), service: text }),
  z.strictObject({ kind: z.literal("method"), service: text, method: text }),
  ...Object.entries(DETAILS).map(([kind, details]) =>
    z.strictObject({ kind: z.literal(kind), ...atField, ...details }),
  ),
]) as z.ZodMiniType<Use>;

const list = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("arms"), type: text, arms: z.array(int).check(z.minLength(1)) }),
  z.strictObject({ kind: z.literal("values"), ...atField, values: z.array(int) }),
  z.strictObject({ kind: z.literal("methods"), methods: texts, roots: z.optional(texts) }),
  z.strictObject({ kind: z.literal("none") }),
]);

const entry = {
  use,
  with: z.optional(list),
  when: z.optional(z.array(z.strictObject({ use, not: onlyTrue }))),
};

const KINDS = ["scalar", "enum", "message"] as const;

const field = z.strictObject({
  number: int,
  name: text,
  label: z.enum(LABELS),
  kind: z.enum(KINDS),
  type: text,
  key: maybe,
  oneof: maybe,
  default: maybe,
  group: onlyTrue,
  embedded: maybe,
  holds: z.optional(texts),
  masks: maybe,
  bits: maybe,
  json: maybe,
  rules: z.optional(texts),
});

const values = z.array(z.strictObject({ number: int, names: texts }));

const message = z.record(text, z.unknown()) as z.ZodMiniType<ExampleMessage>;
const step = z.strictObject({
  root: text,
  send: message,
  reply: maybe,
  expect: z.optional(message),
  effects: z.optional(z.array(text.check(z.regex(/^\S([^\r\n]*\S)?$/))).check(z.minLength(1))),
});
const example = z.extend(step, { earlier: z.optional(z.array(step).check(z.minLength(1))) });

const word = z.strictObject({
  name: text,
  means: text,
  why: text,
  since: maybe,
  constant: z.optional(z.strictObject({ typescript: text, rust: text, go: z.optional(text) })),
  announced: z.optional(use as z.ZodMiniType<FieldUse>),
  reworded: z.optional(texts),
  tightens: maybe,
  retired: maybe,
  provisional: onlyTrue,
  broken: z.optional(z.array(z.strictObject({ range: text, why: text }))),
  covers: z.array(z.strictObject(entry)),
  examples: z.optional(z.array(example)),
});

const method = z.strictObject({
  name: text,
  request: text,
  response: text,
  streams: z.optional(z.enum(["request", "response", "both"])),
});

const sections = z.strictObject({
  sends: texts,
  calls: texts,
  serves: z.optional(texts),
  receives: texts,
  oldest: z.optional(text.check(z.regex(/\d/))),
  json: onlyTrue,
  words: z.array(word),
  harmless: z.array(z.strictObject({ ...entry, why: text })),
  agents: z.array(
    z.strictObject({
      name: text,
      announces: texts,
      conditional: z.optional(z.array(z.strictObject({ word: text, condition: text }))),
      declines: z.array(z.strictObject({ word: text, why: text })),
    }),
  ),
  gone: z.optional(z.array(z.strictObject({ release: text, why: text }))),
  services: z.array(z.strictObject({ name: text, methods: z.array(method) })),
  messages: z.array(
    z.strictObject({ name: text, external: onlyTrue, fields: z.array(field), reserved }),
  ),
  enums: z.array(
    z.strictObject({
      name: text,
      values,
      reserved,
    }),
  ),
});

/** The format that capword writes. */
export const LOCK_FORMAT = 3;

/** Locks live on in users' tags, so a format only adds to the last, and one schema reads them all. */
export const lockSchema = z.extend(sections, {
  "@generated": maybe,
  format: z.int().check(z.gte(1), z.lte(LOCK_FORMAT)),
  reverse: z.optional(sections),
});

/** One direction's contract. */
export type Sections = z.infer<typeof sections>;

export type Lock = z.infer<typeof lockSchema>;
