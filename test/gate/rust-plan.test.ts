// The Rust gate's skim against its walk. `needs` takes only the walk, and `check` reads by the
// peer's plan, so a peer must be allowed a message if and only if it has all that the message needs.
import fc from "fast-check";
import protobuf from "protobufjs";
import { beforeAll, describe, expect, test } from "vitest";
import { gateData } from "../../src/gate/data.js";
import { childOf, integerRange, isSingular } from "../../src/model/types.js";
import { hasProgram } from "../support/needs.js";
import { any, only, project } from "../support/projects.js";
import { dice } from "../support/random-projects.js";
import { oddEncoding } from "../support/wire.js";
import { rustGates } from "./rust-runner.js";

const seed = Number(process.env.CAPWORD_SEED ?? 15);
const scale = Math.ceil(Number(process.env.CAPWORD_RUNS ?? 100) / 100);
const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 50_021 });
let next = 0;
const d = dice(
  (_, below) => (numbers[next % numbers.length] + Math.trunc(next++ / 50_021)) % below,
);

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const wrap = (number, bytes) =>
  protobuf.Writer.create()
    .uint32(number * 8 + 2)
    .bytes(Buffer.from(bytes))
    .finish();

const fieldsOf = (arm) => `E e = 1; optional E maybe = 2; bool x = 3; int32 n = 4; uint64 big = 5;
  string s = 6; optional string t = 7; repeated int32 ns = 8; sint32 z = 9; fixed32 f = 10;
  uint32 flags = 11; double real = 12; repeated string ss = 17;
  oneof o { bool a = 13; string b = 14; ${arm} c = 15; }`;

/** `Leaf` holds no message. */
const PROTO = `syntax = "proto3"; package t;
  enum E { Z = 0; A = 1; FAR = 40; MINUS = -5; }
  enum Flag { F0 = 0; F1 = 1; F4 = 4; F64 = 64; }
  message Cmd { ${fieldsOf("Leaf")} repeated Leaf leaves = 18; map<string, E> m = 19; Mid mid = 20;
    map<string, string> env = 21; map<string, int32> sizes = 22; }
  message Mid { repeated Cmd back = 1; Leaf leaf = 2; }
  message Leaf { ${fieldsOf("uint32")} }`;
const PROTOCOL = { sends: ["Cmd"], bits: { "Cmd.flags": "Flag", "Leaf.flags": "Flag" } };

const usesOf = (type) =>
  `x|e = A|e = FAR|maybe = MINUS|n|n < 2|n > 20|n != 3|n <= -2|n & 0x2|big > 4294967296|big < 3|s
  |s = "ab*"|s = "a"|s != "a"|s ~ "a*b"|s ~ "*b"|t|t = "b*"|t != "ab*"|ns > 2|ss = "ab"|ss ~ "b*a"
  |z > 2|z < -1|f > 2|flags & F4|a|c`
    .split(/\s*\|/)
    .map((use) => `${type}.${use}`);

const conditionsOf = (type) => [
  ...usesOf(type),
  ...["e = Z", "maybe = Z", "n = 0", 's = ""', 't = ""', "b"].map((use) => `${type}.${use}`),
  `count(${type}.ns) > 1`,
  `count(${type}.ns) = 0`,
  ...(type === "Cmd" ? OF_CMD : []),
];

const listsOf = (type) =>
  [["a"], ["b", "c"], ["a", "c"], ["e = Z"], ["e = Z", "e = A"], ["maybe = A"]].map((list) =>
    list.map((item) => `${type}.${item}`),
  );

const OF_CMD = [
  ...['m["a*"]', "m = A", "leaves", "mid", 'env["a"] = "ab*"', 'env[~"*b"]', "sizes > 2"].map(
    (use) => `Cmd.${use}`,
  ),
  "count(Cmd.leaves) > 2",
];

/** Few uses, so that one refusal seldom hides another. Each has several entries. */
function randomContract(tries = 20) {
  const entry = (use) => {
    const near = () => (use.startsWith("Leaf") && d.chance(75) ? "Leaf" : "Cmd");
    const condition = () => (d.chance(50) ? "not " : "") + d.pick(conditionsOf(near()));
    return {
      use,
      with: d.chance(35) ? d.pick([...listsOf(near()), ["Cmd"]]) : "any",
      ...(d.chance(60) && { when: [...new Set(times(1 + d.int(2), condition))] }),
    };
  };
  const uses = new Set(times(6, () => d.pick([...usesOf("Cmd"), ...usesOf("Leaf"), ...OF_CMD])));
  const entries = [...uses].flatMap((use) => times(1 + d.int(3), () => entry(use)));
  const words = Object.fromEntries(entries.map((each, at) => [`w${at}`, [each]]));
  try {
    return project({ proto: PROTO, protocol: PROTOCOL, words }).contract;
  } catch (error) {
    // Some draws make no sense, such as a value that is listed with another of its field.
    if (error.name !== "InputError" || tries === 0) throw error;
    return randomContract(tries - 1);
  }
}

const INTEGERS = [0, 1, 2, 3, 15, 16, 21, 2 ** 31 - 1, 2 ** 32, 2 ** 32 + 1, -1, -2, -(2 ** 31)];

/** It mostly has the fields that the gate's data names in a use, a list or a condition. */
function messageOf(contract, named, type, depth = 4) {
  const one = (field) => {
    if (childOf(field)) return messageOf(contract, named, childOf(field), depth - 1);
    if (field.bits) return d.chance(97) ? d.pick([0, 1, 4, 5, 64, 68]) : d.pick([2, 128]);
    if (field.kind === "enum") return d.chance(98) ? d.pick([0, 1, 1, 40, -5]) : d.pick([2, 41]);
    if (field.type === "string") return d.pick(["", "a", "ab", "abb", "b", "ba", "!b"]);
    const [min, max] = integerRange(field) ?? [0, 1];
    return d.pick(INTEGERS.filter((n) => min <= n && n <= max));
  };
  const message = {};
  const arm = 13 + d.int(4);
  for (const field of depth > 0 ? contract.messages.get(type).fields.values() : []) {
    const chance = named.has(`${type}.${field.name}`) ? 55 : childOf(field) ? 35 : 5;
    if (field.oneof ? field.number !== arm : !d.chance(chance)) continue;
    const values = times(isSingular(field) ? 1 : d.int(4), () => one(field));
    if (field.key) message[field.number] = new Map(values.map((v) => [d.pick(["", "a", "b"]), v]));
    else message[field.number] = isSingular(field) ? values[0] : values;
  }
  return message;
}

const TEXT = "0123456789abcdefghijklmnopqrstuvwxyz";
const LENGTHS = [1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 33];

/** More lanes and values than a plan has room for, and texts of each length that it treats apart. */
const LIMITS = {
  proto: `syntax = "proto3"; package t;
    enum E { ${times(30, (at) => `V${at} = ${at};`).join(" ")} }
    message Cmd {
      E e = 1; bool safe = 2; string start = 3; string inside = 4; int32 n = 5; optional int32 m = 6;
      repeated Item items = 7; Odd odd = 8; string late = 40;
      ${times(30, (at) => `bool f${at} = ${at + 10};`).join(" ")}
    }
    message Item { bytes data = 1; bool flag = 2; float real = 3; oneof o { bool a = 4; bool b = 5; }
      repeated int64 ns = 6; repeated float fs = 7; repeated double ds = 8; }
    message Odd { fixed32 size = 1; bool x = 2; oneof o { float real = 3; bool b = 4; } bytes item = 5;
      map<string, E> m = 6; }`,
  protocol: { sends: ["Cmd"], embedded: { "Odd.item": "Item" } },
  words: Object.fromEntries([
    ...times(29, (at) => [`v${at + 1}`, [any(`Cmd.e = V${at + 1}`)]]),
    ...times(30, (at) => [`f${at}`, [{ ...any(`Cmd.f${at}`), when: ["not Cmd.safe"] }]]),
    ...LENGTHS.flatMap((length) => [
      [`start${length}`, [any(`Cmd.start = "${TEXT.slice(-length)}*"`)]],
      [`inside${length}`, [any(`Cmd.inside ~ "*<${TEXT.slice(0, length)}>*"`)]],
    ]),
    ["unset", [{ ...any("Cmd.safe"), when: ["not Cmd.n"] }]],
    ["small", [any("Cmd.n < 5"), any("Cmd.m < 5")]],
    ["sized", [{ ...any("Odd.x"), when: ["Odd.size > 2"] }]],
    ["late", [{ ...any('Cmd.late = "a*"'), when: ["not Cmd.safe"] }]],
    ["nameless", [any('Odd.m[""]')]],
    ["item", [any("Odd.item")]],
    ["flag", [only("Item.flag", "Item.a")]],
  ]),
};

describe.skipIf(!hasProgram("rustc"))("the Rust gate's plan", () => {
  let [contracts, everyData, rust] = [];
  beforeAll(() => {
    contracts = [project(LIMITS).contract, ...times(40 * scale, () => randomContract())];
    everyData = contracts.map(gateData);
    rust = rustGates(everyData);
  });

  /** Tries peers on both sides of what each message needs. Gives that, or why nobody may have it. */
  function agreed(messages) {
    const requests = messages.map(([protocol, bytes]) => ({
      protocol,
      root: "t.Cmd",
      hex: Buffer.from(bytes).toString("hex"),
    }));
    const walked = rust(requests.map((request) => ({ ...request, ask: "needs" })));
    const cases = requests.flatMap((request, at) => {
      const [all, { needs, reason }] = [[...contracts[request.protocol].words.keys()], walked[at]];
      const peer = (words, wanted) => ({ ...request, words, wanted });
      if (!needs) return [peer(all, reason), peer([], reason)];
      const without = (words) => words.filter((word) => word !== lacked);
      const lacked = d.pick(needs);
      const refused = lacked ? [without(all), without(needs)] : [];
      return [peer(all), peer(needs), ...refused.map((words) => peer(words, "missing"))];
    });
    const answers = rust(cases);
    const wrong = cases.find(({ wanted }, at) => answers[at]?.reason !== wanted);
    expect(wrong, wrong && everyData[wrong.protocol]).toBeUndefined();
    return walked.map(({ needs, reason }) => needs?.join(" ") ?? reason);
  }

  const ofLimits = (messages) =>
    agreed(messages.map((each) => [0, typeof each === "string" ? Buffer.from(each, "hex") : each]));

  test("agrees with the walk on random registries, with whole and damaged messages", () => {
    const messages = contracts.slice(1).flatMap((contract, at) => {
      const named = new Set(everyData[at + 1].match(/t\.\w+\.\w+/g));
      return times(80, () => {
        const sound = oddEncoding(d, contract, "t.Cmd", messageOf(contract, named, "t.Cmd"));
        const changed = Buffer.from(sound);
        changed[d.int(sound.length + 1)] ^= 1 << d.int(8);
        const damaged = d.pick([changed, changed, Buffer.concat([sound, sound])]);
        return [sound, damaged].map((bytes) => [at + 1, bytes]);
      }).flat();
    });
    const results = agreed(messages);
    for (const kind of [/^$/, /^w\d+$/, / /, /uncovered/, /malformed/])
      expect(results.filter((each) => kind.test(each)).length, `${kind}`).toBeGreaterThan(100);
  });

  test("decides the uses and values that it has no room for", () => {
    const flag = (at) =>
      Buffer.from(
        protobuf.Writer.create()
          .uint32((at + 10) * 8)
          .bool(true)
          .finish(),
      ).toString("hex");
    expect(ofLimits(times(30, flag))).toEqual(times(30, (at) => `f${at}`));
    expect(ofLimits(times(30, (at) => `${flag(at)}10012807`))).toEqual(times(30, () => ""));
    expect(ofLimits(times(31, (at) => Buffer.of(8, at)))).toEqual([
      "",
      ...times(29, (at) => `v${at + 1}`),
      "uncovered",
    ]);
    expect(ofLimits(["c2020161", "c202016110012807"])).toEqual(["late", ""]);
    const lacking = (hex) => ({ protocol: 0, root: "t.Cmd", words: [], hex });
    const all = [...times(30, flag), ...times(29, (at) => Buffer.of(8, at + 1).toString("hex"))];
    expect(rust(all.map(lacking)).map((answer) => answer?.missing.length)).toEqual(
      all.map(() => 1),
    );
  });

  test("compares every byte of a text, wherever it stands", () => {
    const changed = (text) =>
      times(text.length, (at) => `${text.slice(0, at)}-${text.slice(at + 1)}`);
    for (const length of LENGTHS) {
      const [start, inside] = [TEXT.slice(-length), `<${TEXT.slice(0, length)}>`];
      const hits = times(18, (at) => wrap(4, `${"<=".repeat(9).slice(0, at)}${inside}`));
      const misses = [
        ...[...changed(start), start.slice(0, -1)].map((text) => wrap(3, text)),
        ...changed(inside).map((text) => wrap(4, `é${text}`)),
      ];
      expect(ofLimits([wrap(3, start), ...hits, ...misses])).toEqual([
        `start${length}`,
        ...hits.map(() => `inside${length}`),
        ...misses.map(() => ""),
      ]);
    }
  });

  test("cuts a varint to its type's width, and takes no more than 64 bits", () => {
    const [high, long] = ["8080808010", "ff".repeat(9)];
    const cases = [
      [`28${high}`, ""],
      [`30${high}`, "small"],
      [`100128${high}`, "unset"],
      ["088180808010", "v1"],
      [`28${long}01`, "small"],
      [`28${long}02`, "malformed"],
      [`28${long}8100`, "malformed"],
      ["88800001", "v1"],
    ];
    expect(ofLimits(cases.map(([hex]) => hex))).toEqual(cases.map(([, wanted]) => wanted));
  });

  test("knows of the fields that it leaves to the walk", () => {
    const cases = [
      ["0d030000001001", "sized"],
      ["0d020000001001", ""],
      ["1d000000002001", "malformed"],
      ["20011d00000000", "malformed"],
      ["32021001", "nameless"],
      ["32030a016b", ""],
      ["2a00", ""],
      ["2a020a00", "item"],
    ];
    const messages = cases.map(([hex]) => wrap(8, Buffer.from(hex, "hex")));
    expect(ofLimits(messages)).toEqual(cases.map(([, wanted]) => wanted));
  });

  test("reads each item of a list, whatever its size and place", () => {
    const items = [
      ...[0, 127, 128, 20_000].map((size) => [wrap(1, Buffer.alloc(size)), ""]),
      ["1d00000000", ""],
      ["32030180013a0400000000420800000000000000ff", ""],
      ...["320180", `320a${"ff".repeat(9)}02`, "3a020000", "420400000000", "1a0100"].map((hex) => [
        hex,
        "malformed",
      ]),
      ["10012001", "flag"],
      ["10012801", "uncovered"],
      ["20012801", "malformed"],
      ["1d000000", "malformed"],
      ["0a02ff", "malformed"],
      [`0a${"ff".repeat(9)}01`, "malformed"],
    ];
    const plain = wrap(7, []);
    for (const [item, wanted] of items) {
      const own = wrap(7, Buffer.from(item, "hex"));
      const lists = times(3, (place) =>
        Buffer.concat(times(3, (at) => (at === place ? own : plain))),
      );
      expect(ofLimits(lists)).toEqual([wanted, wanted, wanted]);
    }
    expect(ofLimits(["3a003a003a", "3a003a003a01"])).toEqual(["malformed", "malformed"]);
  });
});
