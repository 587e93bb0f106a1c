// The Rust and Go gates at the edges of texts, numbers and lists.
import protobuf from "protobufjs";
import { beforeAll, describe, expect, test } from "vitest";
import { any, only, project } from "../support/projects.js";
import { LANGUAGES } from "./languages.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const wrap = (number, bytes) =>
  protobuf.Writer.create()
    .uint32(number * 8 + 2)
    .bytes(Buffer.from(bytes))
    .finish();

const TEXT = "0123456789abcdefghijklmnopqrstuvwxyz";
const LENGTHS = [1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 33];

const EDGES = {
  proto: `syntax = "proto3"; package t;
    enum E { V0 = 0; V1 = 1; }
    message Cmd {
      E e = 1; bool safe = 2; string start = 3; string inside = 4; int32 n = 5; optional int32 m = 6;
      repeated Item items = 7; Odd odd = 8; string trace_id = 100;
    }
    message Item { bytes data = 1; bool flag = 2; float real = 3; oneof o { bool a = 4; bool b = 5; }
      repeated int64 ns = 6; repeated float fs = 7; repeated double ds = 8; }
    message Odd { fixed32 size = 1; bool x = 2; oneof o { float real = 3; bool b = 4; } bytes item = 5;
      map<string, E> m = 6; }`,
  protocol: { sends: ["Cmd"], embedded: { "Odd.item": "Item" } },
  words: Object.fromEntries([
    ["v1", [any("Cmd.e = V1")]],
    ...LENGTHS.flatMap((length) => [
      [`start${length}`, [any(`Cmd.start = "${TEXT.slice(-length)}*"`)]],
      [`inside${length}`, [any(`Cmd.inside ~ "*<${TEXT.slice(0, length)}>*"`)]],
    ]),
    ["unset", [{ ...any("Cmd.safe"), when: ["not Cmd.n"] }]],
    ["small", [any("Cmd.n < 5"), any("Cmd.m < 5")]],
    ["sized", [{ ...any("Odd.x"), when: ["Odd.size > 2"] }]],
    ["nameless", [any('Odd.m[""]')]],
    ["item", [any("Odd.item")]],
    ["flag", [only("Item.flag", "Item.a")]],
  ]),
};

function testGate(build) {
  let ask: ReturnType<typeof build>;
  beforeAll(() => {
    ask = build([project(EDGES).contract]);
  });

  /** What each message needs, or why nobody may have it. A text is in hex. */
  function needsOf(messages) {
    const requests = messages.map((bytes) => ({
      protocol: 0,
      root: "t.Cmd",
      ask: "needs",
      hex: Buffer.from(bytes, "hex").toString("hex"),
    }));
    return ask(requests).map(({ needs, reason }) => needs?.join(" ") ?? reason);
  }

  test("allows a field with a high number that no word is about", () => {
    expect(ask([{ protocol: 0, root: "t.Cmd", words: [], hex: "a2060178" }])).toEqual([null]);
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
      expect(needsOf([wrap(3, start), ...hits, ...misses])).toEqual([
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
    expect(needsOf(cases.map(([hex]) => hex))).toEqual(cases.map(([, wanted]) => wanted));
  });

  test("reads fixed numbers, map entries and embedded messages", () => {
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
    expect(needsOf(messages)).toEqual(cases.map(([, wanted]) => wanted));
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
      expect(needsOf(lists)).toEqual([wanted, wanted, wanted]);
    }
    expect(needsOf(["3a003a003a", "3a003a003a01"])).toEqual(["malformed", "malformed"]);
  });
}

for (const { language, isThere, build } of LANGUAGES)
  describe.runIf(isThere)(`the ${language} gate`, () => testGate(build));
