// Small random registries that draw on every form of use, and the messages that tell them apart.
import { project } from "./projects.js";

const any = (name, value = {}) => ({ 1: `type.googleapis.com/t.${name}`, 2: value });
const pairs = (items) => items.flatMap((a, at) => [[a], ...items.slice(at).map((b) => [a, b])]);

/** Each field's declaration, uses, and values in `evaluate`'s form. */
export const FIELDS = {
  n: {
    type: "int32",
    uses: ["", " > 2", " >= 5", " < 3", " = 4", " != -1", " <= -1", " & 0x1", " & 0x2"],
    values: [-4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7, 8],
  },
  big: {
    type: "optional uint64",
    uses: ["", " = 0", " > 9007199254740992", " & 0x8000000000000000"],
    values: [0n, 2n ** 53n, 2n ** 53n + 1n, 2n ** 63n],
  },
  flags: {
    type: "uint32",
    uses: ["", " & F1", " & F2", " & 0x4", " > 2"],
    values: [1, 2, 3, 4, 5, 6, 7, 8],
  },
  s: {
    type: "string",
    uses: ["", ' = "a"', ' = "a*"', ' != "a"', ' != "a*"', ' ~ "*b"', ' ~ "a*b"'],
    values: ["a", "ab", "ax", "b", "x"],
  },
  m: {
    type: "map<string, string>",
    uses: ['["k"]', '["k"] = "a"', '["k*"] != "a"', '[~"*z"]', "count > 1"],
    values: pairs(
      ["k", "kz", "kx", "z", "x"].flatMap((key) => [
        [key, "a"],
        [key, "x"],
      ]),
    ).map((each) => new Map(each)),
  },
  r: {
    type: "repeated int32",
    uses: ["", "count > 1", "count = 1", " = 0", " > 0"],
    values: pairs([-1, 0, 1]),
  },
  any: {
    type: "google.protobuf.Any",
    uses: ["", " is t.A", " is t.B", "A.x", "A.n > 2"],
    values: [
      any("A"),
      any("A", { 1: true }),
      any("A", { 2: 3 }),
      any("A", { 1: true, 2: 3 }),
      any("B"),
      any("Other"),
    ],
  },
  mask: {
    type: "google.protobuf.FieldMask",
    uses: ["", ' = "a*"', ' = "b"'],
    values: [{}, ...pairs(["ax", "b", "x"]).map((paths) => ({ 1: paths }))],
  },
  on: { type: "bool", uses: [""], values: [true] },
};
const NUMBERS = Object.fromEntries(Object.keys(FIELDS).map((name, index) => [name, index + 1]));

function randomUse(d, fields) {
  const name = d.pick(fields);
  const form = d.pick(FIELDS[name].uses);
  if (form.startsWith("A.")) return form;
  return form.startsWith("count") ? `count(Cmd.${name})${form.slice(5)}` : `Cmd.${name}${form}`;
}

function randomEntry(d, { fields }) {
  const condition = () =>
    `${d.chance(40) ? "not " : ""}${d.chance(20) ? "Cmd.start" : randomUse(d, fields)}`;
  return {
    use: randomUse(d, fields),
    with: d.chance(40) ? d.pick([["Cmd.start"], ["Cmd.stop"], ["Cmd.start", "Cmd.stop"]]) : "any",
    ...(d.chance(40) && { when: Array.from({ length: 1 + d.int(2) }, condition) }),
  };
}

export function randomForms(d) {
  const fields = [...new Set([0, 1].map(() => d.pick(Object.keys(FIELDS))))];
  const model = {
    fields,
    bits: d.chance(70),
    hasF4: d.chance(50),
    holds: d.pick([undefined, ["A"], ["A"], ["A", "B"]]),
  };
  const entries = (most) => Array.from({ length: d.int(most + 1) }, () => randomEntry(d, model));
  return {
    ...model,
    words: { w: { covers: entries(2) }, v: { covers: entries(1) } },
    harmless: entries(1),
  };
}

const EDITS = {
  word: (d, m) => Object.assign(m.words, { fresh: { covers: [randomEntry(d, m)] } }),
  wordOnOldUse(d, m) {
    const { use } = d.pick(m.words.w.covers) ?? randomEntry(d, m);
    m.words.fresh = { covers: [{ ...randomEntry(d, m), use }] };
  },
  harmless: (d, m) => m.harmless.push(randomEntry(d, m)),
  dropHarmless: (_, m) => m.harmless.pop(),
  conditions: (d, m) =>
    Object.assign(d.pick([...m.words.w.covers, ...m.harmless]) ?? {}, {
      when: randomEntry(d, m).when,
    }),
  use: (d, m) => Object.assign(d.pick(m.words.w.covers) ?? {}, { use: randomEntry(d, m).use }),
  newBit(d, m) {
    m.hasF4 = true;
    if (d.chance(70))
      m.words.fresh = { covers: [{ ...randomEntry(d, m), use: "Cmd.flags & 0x4" }] };
  },
  newType(d, m) {
    m.holds = ["A", "B"];
    if (d.chance(70)) m.words.fresh = { covers: [{ ...randomEntry(d, m), use: "Cmd.any is t.B" }] };
  },
  undeclare: (_, m) => Object.assign(m, { bits: false, holds: undefined }),
};

export function editForms(d, model) {
  const next = structuredClone(model);
  EDITS[d.pick(Object.keys(EDITS))](d, next);
  return next;
}

export function specOfForms({ fields, bits, hasF4, holds, words, harmless }) {
  const lines = fields.map((name) => `${FIELDS[name].type} ${name} = ${NUMBERS[name]};`);
  return {
    proto: `import "google/protobuf/any.proto"; import "google/protobuf/field_mask.proto";
      enum Flag { F0 = 0; F1 = 1; F2 = 2; ${hasF4 ? "F4 = 4;" : ""} }
      message A { bool x = 1; int32 n = 2; } message B {} message Other {}
      message Cmd { ${lines.join(" ")} oneof o { bool start = 20; bool stop = 21; } }`,
    protocol: {
      sends: ["Cmd"],
      bits: bits && fields.includes("flags") ? { "Cmd.flags": "Flag" } : undefined,
      embedded: holds && fields.includes("any") ? { "Cmd.any": holds } : undefined,
    },
    words,
    harmless,
  };
}

/** Gives nothing where the registry is invalid. */
export function loadForms(model) {
  try {
    return project(specOfForms(model));
  } catch (error) {
    if (error.name === "InputError") return undefined;
    throw error;
  }
}

/** Every message over the model's fields and their values. */
export function messagesOfForms({ fields }) {
  return fields.reduce(
    (messages, name) =>
      messages.flatMap((message) => [
        message,
        ...FIELDS[name].values.map((value) => ({ ...message, [NUMBERS[name]]: value })),
      ]),
    [{}, { 20: true }, { 21: true }],
  );
}
