// What a commit of a random history holds, as plain data, and the files that say the same.
//
// The platform sends one message, `Cmd`. A field is known by its number, and an arm of its `oneof` is
// a field of the type "arm". A member is a value of an enum field, or a flag inside a message field.
// An entry is `{ field, member, with }`, and one with no `with` holds for every command.
// Each enum is called `Kind` and each message `Options`, so that types share their last names.
//
// An agent sends `Hello`. A word is announced there by its name, or by a sign: `{ by, number }`,
// where `by` is "bit", "value" or "level". `declared` has the bits and values that the protos know.

export const FIRST_ARM = 100;

/** Each table is merged key by key, as git merges a file line by line. */
export function firstTree() {
  return {
    place: { folder: "api" },
    types: {
      1: "string",
      2: "enum",
      3: "message",
      4: "message",
      100: "arm",
      101: "arm",
      102: "arm",
    },
    members: {
      2.1: { field: 2, member: 1 },
      3.1: { field: 3, member: 1 },
      3.2: { field: 3, member: 2 },
      4.1: { field: 4, member: 1 },
    },
    renamed: {},
    reserved: {},
    words: { w0: [{ field: 2, member: 1, with: [100] }] },
    announced: {},
    declared: { "bit 1": { by: "bit", number: 1 }, "value 1": { by: "value", number: 1 } },
    promises: {},
    retired: {},
    harmless: {},
    gone: {},
  };
}

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const fieldsOf = (tree) => Object.keys(tree.types).map(Number);
export const armsOf = (tree) => fieldsOf(tree).filter((field) => tree.types[field] === "arm");
export const flagsOf = (tree) => fieldsOf(tree).filter((field) => tree.types[field] !== "arm");
export const liveWords = (tree) => Object.keys(tree.words).filter((word) => !tree.retired[word]);
export const hasMembers = (type) => type === "enum" || type === "message";
export const nameOf = (tree, field) => `f${field}_${tree.renamed[field] ?? "a"}`;
export const signKey = ({ by, number }) => `${by} ${number}`;
export const sameUse = (a, b) => a.field === b.field && a.member === b.member;
export const entriesOf = (tree) => [
  ...Object.values(tree.words).flat(),
  ...Object.values(tree.harmless),
];
export const membersOf = (tree, field) =>
  Object.values(tree.members)
    .filter((each) => each.field === field)
    .map((each) => each.member);

/** The flags inside message fields, each as `{ field, member }`. */
export const partsOf = (tree) =>
  Object.values(tree.members).filter(({ field }) => tree.types[field] === "message");

/** The type of a field, or of a flag inside one. A value of an enum has its field's. */
export function typeOf(tree, { field, member }) {
  if (!member || tree.types[field] !== "message") return tree.types[field];
  const part = tree.members[`${field}.${member}`];
  return part && (part.type ?? "bool");
}

/** Takes out whatever names a thing that is no longer there, as an author must. */
export function tidy(tree) {
  const filter = (table, keep) =>
    Object.fromEntries(Object.entries(table).filter(([key, value]) => keep(value, key)));
  const members = filter(tree.members, ({ field }) => hasMembers(tree.types[field]));
  const exists = ({ field, member, with: arms }) =>
    member
      ? `${field}.${member}` in members
      : field in tree.types && !(arms && tree.types[field] === "enum");
  const trim = (entry) => ({ ...entry, with: entry.with?.filter((arm) => arm in tree.types) });
  const map = (table, change) =>
    Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value)]));
  const signs = filter(tree.announced, (_, word) => word in tree.words);
  // A registry with two words on one bit or value does not load, so the first keeps it.
  const isOwn = (sign) =>
    sign.by === "level" || sign === Object.values(signs).find((each) => same(each, sign));
  return {
    ...tree,
    members,
    announced: filter(signs, isOwn),
    declared: {
      ...tree.declared,
      ...Object.fromEntries(
        Object.values(signs)
          .filter(({ by }) => by !== "level")
          .map((sign) => [signKey(sign), sign]),
      ),
    },
    reserved: filter(tree.reserved, (_, field) => !(field in tree.types)),
    retired: filter(tree.retired, (_, word) => word in tree.words),
    words: map(tree.words, (covers) => covers.filter(exists).map(trim)),
    harmless: map(filter(tree.harmless, exists), trim),
  };
}

/** `ours`, with what changed from `base` to `theirs`. Where both changed a key, theirs wins. */
export function merged(base, ours, theirs) {
  const result = structuredClone(ours);
  for (const [name, table] of Object.entries(result)) {
    for (const key of Object.keys({ ...base[name], ...theirs[name] })) {
      if (same(base[name][key], theirs[name][key])) continue;
      if (key in theirs[name]) table[key] = theirs[name][key];
      else delete table[key];
    }
  }
  return tidy(result);
}

function helloOf(tree) {
  const declared = (by) =>
    Object.values(tree.declared)
      .filter((sign) => sign.by === by)
      .map(({ number }) => number);
  const bits = declared("bit").map((n) => ` BIT_${n} = ${2 ** (n - 1)};`);
  const values = declared("value").map((n) => ` VALUE_${n} = ${n};`);
  return [
    "message Hello { uint32 level = 1; uint64 bits = 2; repeated Value values = 3; }\n",
    `enum Bit { BIT_0 = 0;${bits.join("")} }\n`,
    `enum Value { VALUE_0 = 0;${values.join("")} }\n`,
  ].join("");
}

function protoOf(tree) {
  const typeName = (field) => {
    const type = tree.types[field];
    return { enum: `In${field}.Kind`, message: `In${field}.Options`, arm: "Empty" }[type] ?? type;
  };
  const declare = (field) => `  ${typeName(field)} ${nameOf(tree, field)} = ${field};\n`;
  const types = flagsOf(tree).map((field) => {
    const each = (line) => membersOf(tree, field).map(line).join("");
    const value = (n) => ` V${field}_${n} = ${n};`;
    const part = (n) => ` ${typeOf(tree, { field, member: n })} m${field}_${n} = ${n};`;
    if (tree.types[field] === "enum")
      return `message In${field} { enum Kind {${value(0)}${each(value)} } }\n`;
    if (tree.types[field] === "message")
      return `message In${field} { message Options {${each(part)} } }\n`;
    return "";
  });
  return [
    'syntax = "proto3";\npackage t;\nmessage Empty {}\nmessage Cmd {\n',
    ...Object.keys(tree.reserved).map((field) => `  reserved ${field};\n`),
    ...flagsOf(tree).map(declare),
    `  oneof action {\n${armsOf(tree).map(declare).join("")}  }\n}\n`,
    ...types,
    helloOf(tree),
  ].join("");
}

export function spell(tree, { field, member, with: arms }) {
  const whole = `Cmd.${nameOf(tree, field)}`;
  if (tree.types[field] === "arm") return { use: whole };
  const part =
    tree.types[field] === "enum"
      ? `${whole} = V${field}_${member}`
      : `In${field}.Options.m${field}_${member}`;
  return {
    use: member ? part : whole,
    with: arms?.map((arm) => `Cmd.${nameOf(tree, arm)}`) ?? "any",
  };
}

export const spellSign = ({ by, number }) =>
  ({
    bit: `Hello.bits & BIT_${number}`,
    value: `Hello.values = VALUE_${number}`,
    level: `Hello.level >= ${number}`,
  })[by];

export function filesOf(tree, released) {
  const words = Object.entries(tree.words).map(([word, covers]) => [
    word,
    {
      means: `It does ${word}${tree.promises[word] ? `, and ${tree.promises[word]}` : ""}.`,
      why: "Old agents do not.",
      covers: covers.map((entry) => spell(tree, entry)),
      announced: tree.announced[word] && spellSign(tree.announced[word]),
      since: "1.0.0",
      retired: tree.retired[word],
    },
  ]);
  const registry = {
    format: 1,
    released,
    oldest: "1.0.0",
    gone: Object.keys(tree.gone).length > 0 ? tree.gone : undefined,
    protocol: { sends: ["Cmd"], receives: ["Hello"], bits: { "Hello.bits": "Bit" } },
    words: Object.fromEntries(words),
    harmless: Object.values(tree.harmless).map((each) => ({ ...spell(tree, each), why: each.why })),
  };
  return { "capabilities.yaml": JSON.stringify(registry, null, 1), "t.proto": protoOf(tree) };
}
