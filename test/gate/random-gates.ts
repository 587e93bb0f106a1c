// Seeded contracts, and messages for them. A gate's code varies with its contract, so these draw
// widely on what a printer could get wrong: names, field numbers, and the forms that only size brings.
import { createHash } from "node:crypto";
import { uniqueBy } from "../../src/base/collections.js";
import { contractsIn } from "../../src/contract/contract.js";
import { rootName, rootsOf, surrounding } from "../../src/contract/reach.js";
import { possibleWith } from "../../src/contract/semantics/travels-with.js";
import { spell } from "../../src/contract/spelling.js";
import { ANY, childOf, FIELD_MASK, integerRange, isSingular } from "../../src/contract/types.js";
import { isExternal } from "../../src/contract/well-known.js";
import { project } from "../support/projects.js";
import { dice } from "../support/random-projects.js";
import { edgesOf, encoderOf, formsOf, STRINGS } from "./every-form.js";

const words = (text) => text.trim().split(/\s+/);
const NUMBERS = [1, 2, 3, 4, 5, 15, 16, 31, 32, 63, 64, 100, 127, 128, 2047, 2048, 2 ** 29 - 1];
const FIELDS = words(`class default function new this typeof let await enum in of var delete
  fn impl match mod self Self super crate move ref type loop gen func go chan range select nil
  foo_bar fooBar FooBar foo__bar foo_bar_2 a1 a_1 _ __ _1 _2x _a r reader value key around
  seen count is_covered constructor __proto__ toString valueOf hasOwnProperty`);
const TYPES = words(`Root Reader Read Word Peer Value Object Map Set Self Option Result String Box
  Error type func constructor __proto__ _ _1 FooBar Foo_Bar foobar Sent Fields Row`);
const VALUES = words("None Self default true_ _0 NaN constructor __proto__");
const WORDS = words("constructor type self default a:2/x a.b c-d e_f value.of length name index");
const SCALARS = words(`bool bool string string bytes double float int32 int64 uint32 uint64 sint32
  sint64 fixed32 fixed64 sfixed32 sfixed64`);
const KEYS = words("string string string int32 uint64 sint32 fixed32 sfixed64");
const LETTERS = [..."aaabb/é日😀", '"', "\\", "\n"];

export function diceOf(seed) {
  let [pool, used] = [Buffer.from(String(seed)), Number.POSITIVE_INFINITY];
  return dice((_, below) => {
    if (used >= pool.length)
      [pool, used] = [createHash("shake128", { outputLength: 4096 }).update(pool).digest(), 0];
    used += 4;
    return pool.readUInt32LE(used - 4) % below;
  });
}

const several = (count, make) => Array.from({ length: count }, (_, at) => make(at));

function distinct(d, items, count) {
  const rest = [...items];
  return several(Math.min(count, rest.length), () => rest.splice(d.int(rest.length), 1)[0]);
}

/** The fields of one message. No word can touch a type that is `plain`, so that it may be a row. */
function bodyOf(d, name, types, next, isPlain, protocol) {
  const count = 1 + d.int(8);
  const [names, numbers] = [distinct(d, FIELDS, count + 1), distinct(d, NUMBERS, count)];
  const arms = d.pick([0, 2, 3]);
  const lines = several(count, (at) => {
    const path = `${name}.${names[at]}`;
    const special = isPlain ? [] : [ANY, FIELD_MASK, "x.Theirs", "google.protobuf.Empty"];
    const kinds = [SCALARS, SCALARS, ["t.E"], types, special].filter((each) => each.length > 0);
    const type = (at === 0 && next) || d.pick(d.pick(kinds));
    const label = at < arms ? "" : d.pick(["", "", "", "repeated", "map"]);
    const options = [];
    if (label !== "map" && !isPlain && d.chance(25)) {
      if (types.includes(type)) options.push("features.message_encoding = DELIMITED");
      if (type === "bytes") protocol.embedded[path] = d.pick(types);
      if (/int|fixed/.test(type)) protocol.bits[path] = "t.Flag";
    }
    if (type === ANY && d.chance(70)) protocol.embedded[path] = distinct(d, types, 1 + d.int(3));
    if (at >= arms && !label && [...SCALARS, "t.E"].includes(type) && d.chance(30))
      options.push("features.field_presence = EXPLICIT");
    const full = type.includes(".") ? `.${type}` : type;
    const spelled = label === "map" ? `map<${d.pick(KEYS)}, ${full}>` : `${label} ${full}`;
    // The entry types of two maps would collide where their names differ only in case.
    const own = label === "map" && /^(_|foo|a|self)/i.test(names[at]) ? `m${at}` : names[at];
    for (const table of [protocol.embedded, protocol.bits])
      if (own !== names[at]) delete table[path];
    return `${spelled} ${own} = ${numbers[at]}${options.length > 0 ? ` [${options}]` : ""};`;
  });
  const oneof = arms > 0 ? `oneof ${names[count]} { ${lines.splice(0, arms).join(" ")} }` : "";
  return `${oneof} ${lines.join(" ")}`;
}

/** A `with` or a `when` for this use, on its own message or one around it. */
function entryOf(d, contract, type, use, spelled, own) {
  const around = [...surrounding(contract, type)].filter((each) => own.includes(each));
  const outer = contract.messages.get(d.pick(around));
  const fields = [...outer.fields.values()];
  const arms = fields
    .filter(({ oneof }) => oneof)
    .map(({ number }) => ({ kind: "field", type: outer.name, field: number }));
  const choice = fields.find((field) => field.kind === "enum" && isSingular(field) && !field.oneof);
  const values = (choice ? [0, 1, -5] : []).map((value) => ({
    kind: "value",
    type: outer.name,
    field: choice.number,
    value,
  }));
  const methods = [...contract.services.values()].flatMap(({ name, methods }) =>
    [...methods.keys()].map((method) => ({ kind: "method", service: name, method })),
  );
  const possible = possibleWith(contract, use, d.pick([arms, arms, values, methods]));
  const commands = distinct(d, possible, 1 + d.int(2)).map((each) => spell(contract, each));
  const whole = contract.messages.get(type).fields.get(use.field);
  // A whole enum field takes no list, and one of its values goes with no other.
  const isWholeEnum = whole.kind === "enum" && spelled === `${type}.${whole.name}`;
  const takesList = !isWholeEnum && whole !== choice;
  const condition = () => {
    const name = d.pick(around);
    const field = d.pick([...contract.messages.get(name).fields.values()]);
    return (d.chance(50) ? "not " : "") + d.pick(formsOf(d, name, field, field.holds?.[0] ?? name));
  };
  return {
    use: spelled,
    with: commands.length > 0 && takesList && d.chance(50) ? commands : "any",
    ...(d.chance(35) && {
      when: uniqueBy(several(1 + d.int(2), condition), (each) => each.replace(/^not /, "")),
    }),
  };
}

/** The entries of one direction. It adds to `texts` what its patterns are made of. */
function entriesOf(d, contract, types, texts) {
  const own = types.filter((type) => contract.messages.has(type));
  const sent = own.filter((type) =>
    rootsOf(contract).some((root) => root.sent && surrounding(contract, type).has(root.type)),
  );
  const text = () => several(1 + d.int(6), () => d.pick(LETTERS)).join("");
  let hasTrie = false;
  const ofFields = sent.flatMap((type) =>
    [...contract.messages.get(type).fields.values()].flatMap((field) => {
      const use = { kind: "field", type, field: field.number };
      const entry = (spelled) => entryOf(d, contract, type, use, spelled, sent);
      const forms = distinct(d, formsOf(d, type, field, field.holds?.[0] ?? type), d.int(4));
      const entries = forms.flatMap((form) => several(d.pick([1, 1, 2]), () => entry(form)));
      const isText = field.key === "string" || ["string", FIELD_MASK].includes(field.type);
      if (!isText || hasTrie || d.chance(50)) return entries;
      hasTrie = true;
      const isPlain = d.chance(60);
      const own = new Set(several(d.pick([12, 12, 40, 100, 400]), text));
      texts.push(...own);
      const patterns = [...own].map((each) => {
        const quoted = JSON.stringify(each + d.pick(["", "*"]));
        const ending = field.key === "string" ? `[${quoted}]` : ` = ${quoted}`;
        const spelled = `${type}.${field.name}${ending}`;
        return isPlain || d.chance(90) ? { use: spelled, with: "any" } : entry(spelled);
      });
      return [...entries, ...patterns];
    }),
  );
  const roots = rootsOf(contract).filter(({ sent }) => sent && d.chance(25));
  const ofRoots = roots.map(({ type, method }) => {
    const field = d.pick([...contract.messages.get(type).fields.values()]);
    const use = method ? d.pick(["t.Svc", method.replace("/", ".")]) : type;
    return { use, ...(use !== "t.Svc" && d.chance(50) && { when: [`${type}.${field.name}`] }) };
  });
  return [...ofFields, ...ofRoots];
}

/** Deals the entries out to words, some of which a received field announces. */
function wordsFor(d, contract, types, entries, names) {
  const received = types.filter(
    (type) =>
      contract.messages.has(type) &&
      rootsOf(contract).some((root) => !root.sent && surrounding(contract, type).has(root.type)),
  );
  const announcements = received.flatMap((type) =>
    [...contract.messages.get(type).fields.values()].flatMap((field) =>
      distinct(d, formsOf(d, type, field, field.holds?.[0] ?? type), 1),
    ),
  );
  const dealt = names.map((name, at) => [
    name,
    {
      means: "It does.",
      why: "It did not.",
      covers: entries.filter((_, index) => index % names.length === at),
      ...(d.chance(30) && { since: "1.4.0" }),
      ...(d.chance(60) &&
        announcements.length > 0 && {
          announced: announcements.splice(d.int(announcements.length), 1)[0],
        }),
    },
  ]);
  return Object.fromEntries(dealt);
}

/** A message as `evaluate` takes it. Its strings are `texts`, or nearly. */
function messageOf(d, contract, type, texts, depth) {
  const inner = (name) => messageOf(d, contract, name, texts, depth - 1);
  const text = () =>
    texts.length > 0 && d.chance(60)
      ? [...d.pick(texts)].slice(0, d.pick([9, 9, -1])).join("") + d.pick(["", "", "a", "é"])
      : d.pick(STRINGS);
  const one = (field) => {
    if (field.type === FIELD_MASK) return { 1: several(d.int(3), text) };
    if (field.type === ANY) {
      const held = field.holds && d.chance(90) ? d.pick(field.holds) : d.pick([type, "t.No", ""]);
      return { 1: d.pick(["", "a/b/"]) + held, 2: field.holds?.includes(held) ? inner(held) : {} };
    }
    if (childOf(field)) return isExternal(contract, field.type) ? {} : inner(childOf(field));
    if (field.bits && d.chance(90)) return d.pick([0n, 1n, 4n, 7n]);
    if (integerRange(field)) return d.pick(edgesOf(field));
    if (field.kind === "enum") return d.chance(3) ? 9 : d.pick([0, 1, -5, 100_000]);
    if (field.type === "string") return text();
    return d.pick(
      { bool: [true, false], bytes: [Buffer.of(), Buffer.of(0)] }[field.type] ?? [0, 2],
    );
  };
  const fields = depth > 0 ? [...contract.messages.get(type).fields.values()] : [];
  const arm = d.chance(85) && d.pick(fields.filter(({ oneof }) => oneof));
  const message = {};
  for (const field of fields.filter((each) => (each.oneof ? each === arm : d.chance(45)))) {
    const values = several(isSingular(field) ? 1 : d.int(4), () => one(field));
    const key = () => (field.key === "string" ? text() : String(d.int(3)));
    if (field.key) message[field.number] = new Map(values.map((value) => [key(), value]));
    else message[field.number] = isSingular(field) ? values[0] : values;
  }
  return message;
}

/** The bytes cut short, or with one of them changed. */
export function damaged(d, sound) {
  const bytes = Buffer.from(sound);
  if (d.chance(20)) return bytes.subarray(0, d.int(bytes.length + 1));
  bytes[d.int(bytes.length + 1)] = d.chance(50) ? d.int(256) : d.pick([0, 1, 2, 127, 128]);
  return bytes;
}

/**
 * Every third seed has rows, and every other has `reverse`. `sample()` gives a random message: its
 * `direction`'s contract, its `root`, whether that `isSent`, the `message`, and its `bytes`.
 * `requests(count)` gives such messages, a third of them damaged, with the keys of a conformance case.
 */
export function randomGate(seed) {
  const d = diceOf(seed);
  const types = distinct(d, TYPES, 3 + d.int(3)).map((name) => `t.${name}`);
  const rows = several(seed % 3 === 0 ? 24 + d.int(6) : 0, (at) => `t.Row${at}`);
  const chain = [...types, ...rows];
  const tables = { embedded: {}, bits: {} };
  const messages = chain.map((name, at) => {
    const isRow = rows.includes(name);
    const held = isRow ? [...rows, ...types] : types;
    const body = bodyOf(d, name, held, chain[at + 1], isRow, tables);
    return `message ${name.slice(2)} { ${body} }`;
  });
  const [first, second, third] = types;
  const proto = `edition = "2023"; package t; import "x/theirs.proto";
    import "google/protobuf/any.proto"; import "google/protobuf/field_mask.proto"; import "google/protobuf/empty.proto";
    option features.field_presence = IMPLICIT; option features.json_format = LEGACY_BEST_EFFORT;
    enum E { Z = 0; A = 1; MINUS = -5; ${d.pick(VALUES.filter((each) => !types.includes(`t.${each}`)))} = 100000; }
    enum Flag { F0 = 0; F1 = 1; F6 = 6; TOP = -2147483648; }
    service Svc { rpc Go(.${first}) returns (.${second}); rpc type(.${first}) returns (.${third}); rpc _1(.${third}) returns (.${third}); }
    ${messages.join("\n")}`;
  const calls = d.chance(50) ? ["t.Svc"] : [];
  const protocol = { sends: [first], calls, receives: [second], external: ["x"], ...tables };
  const back = seed % 2 === 1 ? { sends: [second], receives: [first] } : undefined;
  const bare = project({ proto, protocol, reverse: back }).contract;

  const texts = [];
  const [forward, reverse] = contractsIn(bare).map((contract, at) => {
    const names = [...distinct(d, WORDS, 4), ...several(d.int(20), (n) => `w${n}`)];
    const entries = entriesOf(d, contract, types, texts);
    const harmless = entries.filter(({ when }) => !when && d.chance(8));
    const covered = entries.filter(({ use }) => !harmless.some((each) => each.use === use));
    return {
      words: wordsFor(d, contract, types, covered, at ? names.map((each) => `${each}.up`) : names),
      harmless: harmless.map((entry) => ({ ...entry, why: "It is a hint." })),
    };
  });
  const spec = { proto, protocol, ...forward, reverse: back && { ...back, ...reverse } };
  const { contract } = project(spec);
  const allWords = contractsIn(contract).flatMap((each) => [...each.words.keys()]);
  const roots = contractsIn(contract).flatMap((direction) => {
    const encode = encoderOf(d, direction);
    return rootsOf(direction).map((root) => ({ direction, encode, root }));
  });

  const sample = () => {
    const { direction, encode, root } = d.pick(roots);
    const message = messageOf(d, direction, root.type, texts, d.pick([1, 2, 4, 7]));
    const bytes = encode(root.type, message);
    return { direction, root: rootName(root), isSent: root.sent, message, bytes };
  };
  const request = () => {
    const { root, isSent, bytes } = sample();
    const hex = Buffer.from(d.chance(33) ? damaged(d, bytes) : bytes).toString("hex");
    if (!isSent) return { root, hex };
    if (d.chance(15)) return { root, hex, ask: "needs" };
    const share = d.pick([0, 70, 100]);
    return { root, hex, version: "1.3.0", words: allWords.filter(() => d.chance(share)) };
  };
  return { spec, contract, sample, requests: (count) => several(count, request) };
}
