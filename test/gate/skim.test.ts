// The skim against the walk. A peer's table learns from each message, so each peer gets many.
import fc from "fast-check";
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { gateData } from "../../src/gate/data.js";
import { createScan, pass } from "../../src/gate/runtime/judge.js";
import { createGate } from "../../src/gate/runtime/peer.js";
import { readProtocol } from "../../src/gate/runtime/read-protocol.js";
import { standingsOf } from "../../src/gate/runtime/standing.js";
import { rootName, rootsOf } from "../../src/model/reach.js";
import { any, only, project } from "../support/projects.js";
import { loadForms, messagesOfForms, randomForms } from "../support/random-forms.js";
import { dice, randomModel, specOf } from "../support/random-projects.js";
import { oddEncoding, randomMessage } from "../support/wire.js";
import { encoderOf, everyForm, messageOf } from "./every-form.js";

const numbers = fc.sample(fc.noBias(fc.nat()), { seed: 15, numRuns: 50_021 });
function diceFrom(next) {
  return dice((_, below) => numbers[next++ % numbers.length] % below);
}

/** Gives a function that has both passes judge bytes for each set of words, and tallies `seen`. */
function comparer(data, wordSets, seen) {
  const protocol = readProtocol(data);
  const scan = createScan(protocol);
  const standingFor = standingsOf(protocol);
  const standings = wordSets.map((words) => standingFor(new Set(words)));
  const verdict = (root, bytes, report) => {
    scan.report = report;
    if (!pass(scan, protocol.roots.get(root), bytes)) return "malformed";
    return scan.refused ? "refused" : "allowed";
  };
  return (bytes, root = "t.Cmd") =>
    standings.map((standing, at) => {
      scan.standing = standing;
      const isSkimmed = verdict(root, bytes, undefined) === "allowed";
      const walked = verdict(root, bytes, { uncovered: new Map(), lacking: new Map() });
      seen[walked] = (seen[walked] ?? 0) + 1;
      if (isSkimmed !== (walked === "allowed"))
        expect.fail(
          `The skim differs on ${walked} ${Buffer.from(bytes).toString("hex")} for [${wordSets[at]}].`,
        );
      return walked;
    });
}

/** No words, all words, and all but each one. */
function peersOf({ words }) {
  const all = [...words.keys()];
  return [[], all, ...all.map((word) => all.filter((other) => other !== word))];
}

function damaged(d, sound) {
  const bytes = Buffer.from(sound);
  if (d.chance(20)) return bytes.subarray(0, d.int(bytes.length + 1));
  bytes[d.int(bytes.length + 1)] = d.chance(50) ? d.int(256) : d.pick([0, 1, 2, 127, 128]);
  return bytes;
}

function expectVariety(seen, verdicts = ["allowed", "refused", "malformed"]) {
  for (const verdict of verdicts) expect(seen[verdict], verdict).toBeGreaterThan(200);
}

const varint = (value) => protobuf.Writer.create().uint64(String(value)).finish();
const number = (field, value) => Buffer.concat([varint(8 * field), varint(value)]);
function delimited(field, ...parts) {
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([varint(8 * field + 2), varint(bytes.length), bytes]);
}

test("random schemas with lists of commands", () => {
  const [d, seen] = [diceFrom(0), {}];
  for (let run = 0; run < 30; run++) {
    const { contract } = project(specOf(randomModel(d)));
    const compare = comparer(gateData(contract), peersOf(contract), seen);
    for (let count = 0; count < 80; count++) {
      const root = d.pick(rootsOf(contract));
      const bytes = oddEncoding(d, contract, root.type, randomMessage(d, contract, root.type, 3));
      compare(bytes, rootName(root));
      compare(damaged(d, bytes), rootName(root));
    }
  }
  expectVariety(seen);
});

test("small random registries with conditions", () => {
  const [d, seen] = [diceFrom(1000), {}];
  for (let run = 0; run < 80; run++) {
    const model = randomForms(d);
    const contract = loadForms(model)?.contract;
    if (!contract) continue;
    const compare = comparer(gateData(contract), peersOf(contract), seen);
    const [encode, messages] = [encoderOf(d, contract), messagesOfForms(model)];
    for (let count = 0; count < 60; count++) {
      const bytes = encode("t.Cmd", d.pick(messages));
      compare(bytes);
      compare(damaged(d, bytes));
    }
  }
  expectVariety(seen);
});

test("every form on every kind of field", () => {
  const [d, seen] = [diceFrom(777), {}];
  const contract = everyForm(d);
  const peers = [100, 98, 98, 95, 90, 70].map((share) =>
    [...contract.words.keys()].filter(() => d.chance(share)),
  );
  const [compare, encode] = [comparer(gateData(contract), peers, seen), encoderOf(d, contract)];
  const roots = rootsOf(contract).filter(({ sent }) => sent);
  for (let run = 0; run < 1000; run++) {
    const root = d.pick(roots);
    const bytes = encode(root.type, messageOf(d, contract, root.type, 1 + d.int(2)));
    compare(bytes, rootName(root));
    compare(damaged(d, bytes), rootName(root));
  }
  expectVariety(seen);
});

test("sieves let no match through", () => {
  const [d, seen] = [diceFrom(2000), {}];
  // The bytes of "é" are "C" and ")" with their top bit set.
  const text = (most) =>
    Array.from({ length: d.int(most + 1) }, () => d.pick([..."aaabbbC)é"])).join("");
  const term = (most) => encodeURIComponent(`'${text(most)}'`);
  const glob = () => Array.from({ length: 1 + d.int(4) }, () => term(3)).join(" ");
  const pattern = () =>
    d.chance(35)
      ? `string t.Cmd.s ${d.pick(["is", "starts"])} ${term(4)}`
      : `text t.Cmd.s ${d.chance(85) ? "like" : "unlike"} ${glob()}`;
  for (let run = 0; run < 150; run++) {
    const uses = [...new Set(Array.from({ length: 1 + d.int(3) }, pattern))];
    const data = [
      ...uses.map((use, at) => `word w${at}\nuse ${use}\n  needs w${at}`),
      `word x\nuse field t.Cmd.x\n  needs x\n    ${d.pick(["when", "unless"])} ${pattern()}`,
      `sends t.Cmd\nmessage t.Cmd\n  ${d.pick(["field", "optional"])} 1 s string\n  field 2 x bool`,
    ].join("\n");
    const compare = comparer(data, [["x"], ["x", "w0"], ["w0", "w1", "w2"]], seen);
    for (let count = 0; count < 150; count++)
      compare(Buffer.concat([number(2, 1), delimited(1, text(d.pick([3, 8, 14])))]));
  }
  expectVariety(seen, ["allowed", "refused"]);
});

test("strides pass over no long part, wherever it stands", () => {
  const [d, seen] = [diceFrom(7000), {}];
  const text = (length) => Array.from({ length }, () => d.pick([..."abcdefghijkq/é"])).join("");
  for (let run = 0; run < 100; run++) {
    const parts = Array.from({ length: 1 + d.int(2) }, () => text(4 + d.int(6)));
    const uses = parts.map((part) => {
      const glob = d.pick([
        ["", part, ""],
        ["", part, ""],
        [part, ""],
        ["", part],
      ]);
      return `use text t.Cmd.s like ${glob.map((each) => encodeURIComponent(`'${each}'`)).join(" ")}\n  needs w`;
    });
    const data = `word w\n${uses.join("\n")}\nsends t.Cmd\nmessage t.Cmd\n  field 1 s string`;
    const compare = comparer(data, [[]], seen);
    for (let count = 0; count < 100; count++) {
      const part = d.pick(parts);
      const middle = d.pick([part, part.slice(1), part.slice(0, -1)]);
      compare(
        delimited(
          1,
          `${d.pick(["", "a"])}${text(d.int(2) * d.int(20))}${middle}${text(d.int(2) * d.int(20))}`,
        ),
      );
    }
  }
  expectVariety(seen, ["allowed", "refused"]);
});

test("strings with one head are told apart by what follows, wherever their condition is", () => {
  const [d, seen] = [diceFrom(9000), {}];
  const text = (most) => Array.from({ length: d.int(most + 1) }, () => d.pick([..."aab"])).join("");
  const pattern = () =>
    d.pick([
      `string t.In.s starts '${text(3)}'`,
      `string t.In.s is '${text(3)}'`,
      `text t.In.s ${d.pick(["like", "unlike"])} '${text(3)}' ${d.pick(["''", `'${text(2)}'`, "'b' ''"])}`,
      "field t.In.s",
    ]);
  for (let run = 0; run < 200; run++) {
    const uses = [...new Set([pattern(), pattern(), pattern()])];
    const data = [
      "word w",
      ...uses.map(
        (use) => `use ${use}\n  needs w\n    unless field t.${d.pick(["Cmd.c", "Cmd.d", "In.c"])}`,
      ),
      "sends t.Cmd\nmessage t.Cmd\n  optional 1 in message t.In\n  field 2 c bool\n  field 3 d bool",
      "message t.In\n  optional 1 s string\n  field 2 c bool",
    ].join("\n");
    const compare = comparer(data, [[]], seen);
    const flag = (field) => (d.chance(75) ? [number(field, 1)] : []);
    for (let count = 0; count < 120; count++)
      compare(
        Buffer.concat([delimited(1, delimited(1, text(5)), ...flag(2)), ...flag(2), ...flag(3)]),
      );
  }
  expectVariety(seen, ["allowed", "refused"]);
});

test("a map's numbers give a sign, unless an absent one would match", () => {
  const [d, seen] = [diceFrom(10_000), {}];
  const bounds = ["is", "not", "below", "at-most", "above", "at-least"];
  for (let run = 0; run < 150; run++) {
    const use = d.chance(80)
      ? `number t.Cmd.m ${d.pick(bounds)} ${d.pick([0, 1, 2, 300])}`
      : `bit t.Cmd.m ${d.int(2)}`;
    const type = d.pick(["int32", "uint64", "sint32"]);
    const data = `word w\nuse ${use}\n  needs w\nsends t.Cmd\nmessage t.Cmd\n  map 1 m string ${type}`;
    const compare = comparer(data, [[]], seen);
    for (let count = 0; count < 40; count++) {
      const value = number(2, d.pick([0, 1, 2, 3, 4, 299, 300, 301, 600, 2n ** 32n + 1n]));
      const padded = Buffer.concat([Buffer.of(0x90, 0x80, 0), value.subarray(1)]);
      compare(delimited(1, delimited(1, "k"), ...d.pick([[value], [value], [padded], []])));
    }
  }
  expectVariety(seen, ["allowed", "refused"]);
});

test("signs and limits let no match through", () => {
  const [d, seen] = [diceFrom(6000), {}];
  const text = () => d.pick(["", "a", "b", "ab", "ba", "abc"]);
  const glob = () => Array.from({ length: 1 + d.int(3) }, () => `'${text()}'`).join(" ");
  const like = () => `${d.chance(75) ? "like" : "unlike"} ${glob()}`;
  const bound = () => d.pick(["is", "not", "below", "at-most", "above", "above", "at-least"]);
  const use = () =>
    d.pick([
      () => `text t.Cmd.labels key ${glob()} ${like()}`,
      () => `text t.Cmd.labels ${d.pick([`key ${glob()}`, like()])}`,
      () => `text t.Cmd.${d.pick(["mask", "other", "masks"])} ${like()}`,
      () => `count t.Cmd.${d.pick(["labels", "args", "far", "numbers"])} ${bound()} ${d.int(4)}`,
    ])();
  // A tag padded to two bytes has a step. One padded to three is left to the walk.
  const padded = (number, ...parts) => {
    const bytes = delimited(number, ...parts);
    if (number > 15 || d.chance(85)) return bytes;
    return Buffer.of(bytes[0] + 128, ...d.pick([[0], [128, 0]]), ...bytes.subarray(1));
  };
  const some = (most, make) => Array.from({ length: d.int(most + 1) }, make);
  const paths = () => some(3, () => padded(1, text()));
  const part = (number, ...rest) =>
    some(1, () => padded(number, ...(rest.length ? rest : [text()])));
  const mask = "message google.protobuf.FieldMask";
  for (let run = 0; run < 200; run++) {
    const data = [
      ...[...new Set([use(), use()])].map(
        (each, at) =>
          `word w${at}\nuse ${each}\n  needs w${at}${d.pick(["", "\n    unless field t.Cmd.calm"])}`,
      ),
      "sends t.Cmd\nmessage t.Cmd\n  map 1 labels string string\n  repeated 2 args string",
      `  optional 3 mask ${mask}\n  optional 4 other ${mask}\n  map 5 masks string ${mask}`,
      "  field 6 calm bool\n  repeated 7 numbers int32\n  repeated 8 inner message t.Cmd",
      "  repeated 20 far string\nleaf google.protobuf.FieldMask",
    ].join("\n");
    const compare = comparer(data, [[], ["w0"]], seen);
    const message = (depth) => [
      ...some(3, () => padded(1, ...part(1), ...part(2))),
      ...some(4, () => padded(d.pick([2, 20]), text())),
      ...some(depth, () => padded(8, ...message(depth - 1))),
      ...some(1, () => padded(d.pick([3, 4]), ...paths())),
      ...some(1, () => padded(5, padded(2, ...paths()))),
      ...some(1, () => padded(7, Buffer.alloc(d.int(5)))),
      ...some(1, () => number(6, 1)),
    ];
    for (let count = 0; count < 40; count++) {
      const bytes = Buffer.concat(message(1));
      compare(d.chance(85) ? bytes : damaged(d, bytes));
    }
  }
  expectVariety(seen);
});

test.each([
  ["x/t.Nil", "allowed"],
  ["t.Nil", "allowed"],
  ["/t.Nil", "allowed"],
  ["x/at.Nil", "refused"],
  ["x/t.Nil/", "refused"],
  ["x/t.Nul", "refused"],
  [".Nil", "refused"],
  ["", "refused"],
])("an Any whose URL is '%s' is %s where t.Nil is listed", (url, verdict) => {
  const { contract } = project({
    proto: `syntax = "proto3"; package t; import "google/protobuf/any.proto";
      message Cmd { google.protobuf.Any any = 1; } message Nil {}`,
    protocol: { sends: ["Cmd"], embedded: { "Cmd.any": ["Nil"] } },
    words: {},
  });
  expect(comparer(gateData(contract), [[]], {})(delimited(1, delimited(1, url)))).toEqual([
    verdict,
  ]);
});

const HELD = project({
  proto: `syntax = "proto3"; package t; import "google/protobuf/any.proto";
    message Cmd { repeated google.protobuf.Any any = 1; bool calm = 2; Cmd back = 11; }
    message Aa { bool force = 1; string pad = 2; } message Ab { bool force = 1; string pad = 2; }
    message Ba { bool force = 1; string pad = 2; }`,
  protocol: { sends: ["Cmd"], embedded: { "Cmd.any": ["Aa", "Ab", "Ba", "Cmd"] } },
  words: {
    force: [{ ...any("Aa.force"), when: ["not Cmd.calm"] }],
    ab: [{ ...any("Cmd.any is t.Ab"), when: ["not Cmd.calm"] }],
    ba: ["Cmd.any is t.Ba"],
  },
}).contract;

test("a type that is recalled is not taken for another, however its Any is laid out", () => {
  const [d, seen] = [diceFrom(8000), {}];
  const compare = comparer(gateData(HELD), peersOf(HELD), seen);
  const some = (chance, make) => (d.chance(chance) ? [make()] : []);
  const held = (depth) => {
    const name = d.pick(["t.Aa", "t.Aa", "t.Ab", "t.Ba", "t.Cmd", "t.Cmd", "t.Ac", "u.Aa"]);
    const url = delimited(
      1,
      d.pick(["", "/", "x/", "x/", "xx", "/x", `${"x".repeat(130)}/`]) + name,
    );
    const fields = [
      ...some(50, () => number(d.pick([1, 1, 1, 3]), 1)),
      ...some(30, () => delimited(2, Buffer.alloc(d.pick([1, 200])))),
    ];
    const value = delimited(2, ...(name === "t.Cmd" ? command(depth - 1) : fields));
    const odd = [
      [url],
      [value, url],
      [url, value, value],
      [url, value, url],
      [url, delimited(3, ...fields)],
      [url, delimited(2), number(1, 1)],
    ];
    return delimited(1, ...(d.chance(75) ? [url, value] : d.pick(odd)));
  };
  const command = (depth) => [
    ...some(30, () => delimited(11, number(2, 1))),
    ...some(depth > 0 ? 90 : 0, () => held(depth)),
    ...some(depth > 0 ? 20 : 0, () => held(depth)),
    ...some(50, () => number(2, 1)),
  ];
  for (let run = 0; run < 3000; run++) {
    const bytes = Buffer.concat(command(2));
    compare(d.chance(80) ? bytes : damaged(d, bytes));
  }
  expectVariety(seen);
});

test("a recalled type's payload is two levels down, even if it is absent", () => {
  const compare = comparer(gateData(HELD), [[]], {});
  const bytes = delimited(1, delimited(1, "t.Aa"));
  expect([0, 98, 99, 100].flatMap((count) => compare(levels(count, bytes)))).toEqual([
    "allowed",
    "allowed",
    "malformed",
    "malformed",
  ]);
});

test("numbers of one kind are alike, on both sides of every bound", () => {
  const [d, seen] = [diceFrom(3000), {}];
  const near = (power) => BigInt.asUintN(64, 2n ** BigInt(power) + BigInt(d.int(5) - 2));
  const bounds = ["is", "not", "below", "at-most", "above", "at-least"];
  for (let run = 0; run < 300; run++) {
    const type = d.pick(["int32", "uint32", "sint32", "int64", "uint64", "sint64"]);
    const power = 2 + d.int(Number(type.slice(-2)) - 4);
    const bound = type.startsWith("u") || d.chance(80) ? near(power) : -near(power);
    const use = d.chance(80)
      ? `number t.Cmd.n ${d.pick(bounds)} ${bound}`
      : d.pick([`bit t.Cmd.n ${power}`, "field t.Cmd.n"]);
    const label = d.pick(["field", "optional", "repeated"]);
    const data = `word w\nuse ${use}\n  needs w\nsends t.Cmd\nmessage t.Cmd\n  ${label} 1 n ${type}`;
    const compare = comparer(data, [[]], seen);
    for (let count = 0; count < 60; count++) {
      const value = near(d.chance(70) ? power + d.int(3) - 1 : d.int(65));
      const cut = BigInt.asUintN(64, value + (d.chance(20) ? 2n ** 32n : 0n));
      const padded = Buffer.of(8, 128 + d.int(3), 0);
      compare(d.pick([number(1, cut), number(1, cut), delimited(1, varint(cut)), padded]));
    }
  }
  expectVariety(seen);
});

test("a kind of number is cut at each bound that lies in it", () => {
  const [d, seen] = [diceFrom(11_000), {}];
  const bounds = ["is", "not", "below", "at-most", "above", "at-least"];
  for (let run = 0; run < 200; run++) {
    const least = 2 ** d.pick([7, 9, 13, 14, 20, 27, 28, 30]);
    const among = () => least + d.pick([0, 1, 2, 3, 4, 128, 129, least - 2, least - 1]);
    const uses = new Set([0, 1].map(() => `number t.In.n ${d.pick(bounds)} ${among()}`));
    const data = [
      "word w",
      ...[...uses].map(
        (use) => `use ${use}\n  needs w\n    unless field t.${d.pick(["Cmd", "In"])}.calm`,
      ),
      "sends t.Cmd\nmessage t.Cmd\n  optional 1 in message t.In\n  field 2 calm bool",
      `message t.In\n  optional 1 n ${d.pick(["int32", "uint64", "sint64"])}\n  field 2 calm bool`,
    ].join("\n");
    const compare = comparer(data, [[]], seen);
    const calm = () => (d.chance(50) ? [number(2, 1)] : []);
    for (let count = 0; count < 60; count++) {
      const value = number(1, among() * d.pick([1, 1, 1, 2]));
      compare(Buffer.concat([delimited(1, value, ...calm()), ...calm()]));
    }
  }
  expectVariety(seen, ["allowed", "refused"]);
});

test("a count is held to a least, whatever else its message counts or puts off", () => {
  const [d, seen] = [diceFrom(12_000), {}];
  const bounds = ["is", "not", "below", "below", "at-most", "above", "at-least"];
  const use = () => `count t.Cmd.${d.pick(["a", "a", "b"])} ${d.pick(bounds)} ${d.int(5)}`;
  for (let run = 0; run < 200; run++) {
    const data = [
      "word w",
      ...[...new Set([use(), use(), "field t.Cmd.x"])].map(
        (each) => `use ${each}\n  needs w\n    unless field t.Cmd.calm`,
      ),
      "sends t.Cmd\nmessage t.Cmd\n  repeated 1 a message t.Cmd\n  map 2 b string string",
      "  field 3 calm bool\n  field 4 x bool",
    ].join("\n");
    const compare = comparer(data, [[]], seen);
    const some = (most, make) => Array.from({ length: d.int(most + 1) }, make);
    const message = (depth) => [
      ...some(4, () => delimited(1, ...(depth > 0 && d.chance(20) ? message(depth - 1) : []))),
      ...some(d.pick([0, 4]), () => delimited(2)),
      ...some(1, () => number(d.pick([3, 3, 4]), 1)),
      ...some(d.pick([0, 1]), () => number(4, 1)),
    ];
    for (let count = 0; count < 40; count++) compare(Buffer.concat(message(1)));
  }
  expectVariety(seen, ["allowed", "refused"]);
});

test("an entry's key and value are recalled together, for more uses than there are bits", () => {
  const [d, seen] = [diceFrom(13_000), {}];
  const text = () => `'${d.pick(["", "a", "b", "c", "d", "ab"])}'`;
  const use = () =>
    `text t.Cmd.m key ${text()} ${d.pick(["like", "unlike"])} ${text()}${d.pick(["", " ''"])}`;
  for (let run = 0; run < 150; run++) {
    const uses = new Set(Array.from({ length: d.pick([1, 2, 3, 14]) }, use));
    const data = [
      "word w",
      ...[...uses].map((each) => `use ${each}\n  needs w\n    unless field t.Cmd.calm`),
      "sends t.Cmd\nmessage t.Cmd\n  map 1 m string string\n  field 2 calm bool",
    ].join("\n");
    const compare = comparer(data, [[]], seen);
    const part = (field) => (d.chance(85) ? [delimited(field, text().slice(1, -1))] : []);
    for (let count = 0; count < 80; count++)
      compare(Buffer.concat([delimited(1, ...part(1), ...part(2)), number(2, d.int(2))]));
  }
  expectVariety(seen, ["allowed", "refused"]);
});

const heldInMap = (key, words) =>
  project({
    proto: `syntax = "proto3"; package t; import "google/protobuf/any.proto";
      message Cmd { map<${key}, google.protobuf.Any> m = 1; bool calm = 2; Cmd back = 11; }
      message Aa { bool force = 1; } message Ab { bool force = 1; }`,
    protocol: { sends: ["Cmd"], embedded: { "Cmd.m": ["Aa", "Ab", "Cmd"] } },
    words: {
      force: [{ ...any("Aa.force"), when: ["not Cmd.calm"] }],
      ab: [{ ...any("Cmd.m is t.Ab"), when: ["not Cmd.calm"] }],
      ...words,
    },
  }).contract;

test.each([
  ["string", {}],
  ["string", { key: ['Cmd.m["b"]'] }],
  ["string", { few: ["count(Cmd.m) < 2"] }],
  ["int32", {}],
])("a type is recalled in a map by %s with %j, however its entry is laid out", (key, words) => {
  const [d, seen, contract] = [diceFrom(14_000), {}, heldInMap(key, words)];
  const compare = comparer(gateData(contract), peersOf(contract), seen);
  const some = (chance, make) => (d.chance(chance) ? [make()] : []);
  const entry = (depth) => {
    const name = d.pick(["t.Aa", "t.Aa", "t.Ab", "t.Cmd", "t.Cmd", "t.Ac"]);
    const payload = name === "t.Cmd" ? command(depth - 1) : some(50, () => number(1, 1));
    const parts = [delimited(1, `x/${name}`), delimited(2, ...payload)];
    const value = delimited(2, ...(d.chance(90) ? parts : parts.reverse()));
    const isText = d.chance(key === "string" ? 95 : 20);
    const head = isText ? delimited(1, d.pick(["a", "b", "x/t.Aa"])) : number(1, 1);
    const odd = [[head], [value], [value, head], [head, value, value]];
    return delimited(1, ...(d.chance(85) ? [head, value] : d.pick(odd)));
  };
  const command = (depth) => [
    ...some(20, () => delimited(11, delimited(11, number(2, 1)))),
    ...some(depth > 0 ? 90 : 0, () => entry(depth)),
    ...some(depth > 0 ? 30 : 0, () => entry(depth)),
    ...some(50, () => number(2, 1)),
  ];
  for (let run = 0; run < 1500; run++) {
    const bytes = Buffer.concat(command(2));
    compare(d.chance(80) ? bytes : damaged(d, bytes));
  }
  expectVariety(seen);
});

test("in a map, a type's payload is three levels down, recalled or not", () => {
  const bytes = delimited(1, delimited(1, "a"), delimited(2, delimited(1, "t.Aa")));
  const data = gateData(heldInMap("string", {}));
  const recalling = comparer(data, [[]], {});
  for (const count of [0, 97, 98, 99, 100]) {
    const verdict = [count <= 97 ? "allowed" : "malformed"];
    expect(recalling(levels(count, bytes))).toEqual(verdict);
    expect(comparer(data, [[]], {})(levels(count, bytes))).toEqual(verdict);
  }
});

test("a type with more cells, uses and questions than there are bits", () => {
  const [d, seen] = [diceFrom(4000), {}];
  const all = Array.from({ length: 40 }, (_, at) => at);
  const { contract } = project({
    proto: `message Nil {} message Cmd {
      ${all.map((n) => `Nil m${n} = ${n + 1}; bool f${n} = ${n + 41}; bool c${n} = ${n + 81};`).join(" ")}
      Few few = 200; }
      message Few { ${all.map((n) => `bool f${n} = ${n + 1};`).join(" ")} oneof o { Nil a = 50; Nil b = 51; } }`,
    words: {
      w: all.map((n) => ({ ...any(`Cmd.f${n}`), when: [`not Cmd.c${n}`] })),
      v: all.map((n) => only(`Few.f${n}`, "a")),
      u: all.slice(0, 20).map((n) => ({ ...any(`Cmd.m${n}`), when: [`Cmd.m${39 - n}`] })),
    },
  });
  const compare = comparer(gateData(contract), peersOf(contract), seen);
  const part = (n) =>
    d.pick([
      () => [delimited(n + 1), delimited(d.pick([n + 1, 40 - n, 1 + d.int(40)]))],
      () => [number(n + 41, 1), number(n + 81, d.int(2))],
      () => [delimited(200, number(n + 1, 1), delimited(d.pick([50, 50, 51])))],
    ])();
  for (let run = 0; run < 2500; run++)
    compare(Buffer.concat([...part(d.int(40)), ...(d.chance(30) ? part(d.int(40)) : [])]));
  expectVariety(seen);
});

const ODD = project({
  proto: `edition = "2023"; package t; import "google/protobuf/timestamp.proto";
    enum E { Z = 0; A = 1; }
    message Cmd {
      string s = 1; google.protobuf.Timestamp at = 2; repeated fixed32 fours = 3; repeated double eights = 4;
      repeated uint64 numbers = 5; map<string, E> kinds = 6; map<string, string> keys = 7;
      Cmd group = 8 [features.message_encoding = DELIMITED]; Inner inner = 9; bool calm = 10; Cmd back = 11;
      bytes def = 12 [features.field_presence = IMPLICIT]; bool late = 300;
      repeated int64 plain = 13; repeated float floats = 14; }
    message Inner { bool force = 1; }`,
  protocol: { sends: ["Cmd"], embedded: { "Cmd.def": "Inner" } },
  words: {
    zero: ["Cmd.kinds = Z"],
    keyless: ['Cmd.keys[""]'],
    big: ["Cmd.fours > 5", "Cmd.numbers > 200"],
    force: [{ ...any("Inner.force"), when: ["not Cmd.calm"] }],
  },
}).contract;
const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
const levels = (count, bytes) => (count === 0 ? bytes : delimited(11, levels(count - 1, bytes)));

// biome-ignore format: one case a row
test.each([
  ["a length of three bytes", delimited(1, Buffer.alloc(20_000)), "allowed"],
  ["a length padded to ten bytes", hex(`0a81${"80".repeat(8)}00 61`), "allowed"],
  ["a length padded to eleven", hex(`0a81${"80".repeat(9)}00 61`), "malformed"],
  ["a length of 2^32 + 1", hex("0a8180808010 61"), "malformed"],
  ["a length that runs into the next field", hex("4a01 08 5001"), "malformed"],
  ["a varint of 64 bits", hex(`50${"ff".repeat(9)}01`), "allowed"],
  ["a varint of 65 bits", hex(`50${"ff".repeat(9)}02`), "malformed"],
  ["a varint of eleven bytes", hex(`50${"80".repeat(10)}00`), "malformed"],
  ["a tag of two bytes", hex("e01201"), "allowed"],
  ["a tag of two bytes and no value", hex("5a02 e012 5001"), "malformed"],
  ["a tag of two bytes beyond the last field", hex("f87f01"), "refused"],
  ["a padded tag", hex("d00001"), "allowed"],
  ["a tag padded to three bytes", hex("d0800001"), "allowed"],
  ["a padded tag of field 0", hex("810001"), "malformed"],
  ["a leaf with every wire type", delimited(2, hex("0801 1201ff 1d00000000 210000000000000000 2b2c f87f01")), "allowed"],
  ["a leaf that is cut", delimited(2, hex("1d000000")), "malformed"],
  ["packed numbers", hex("1a0405000000 22080000000000000000 2a0301c801"), "allowed"],
  ["a packed fixed number over its bound", hex("1a08 05000000 06000000"), "refused"],
  ["a packed varint over its bound", hex("2a0301c901"), "refused"],
  ["packed varints with no word", hex(`6a0b01${"ff".repeat(9)}01`), "allowed"],
  ["those, of 65 bits", hex(`6a0a${"80".repeat(9)}02`), "malformed"],
  ["those, cut", hex("6a0180 5001"), "malformed"],
  ["packed floats", hex("720400000000"), "allowed"],
  ["packed doubles that are cut", hex("220400000000"), "malformed"],
  ["packed varints that are cut", hex("2a0180 5001"), "malformed"],
  ["a packed varint of 65 bits", hex(`2a0a${"80".repeat(9)}02`), "malformed"],
  ["an entry with its value", hex("32021001"), "allowed"],
  ["an entry without its value", hex("3200"), "refused"],
  ["an entry with its key", hex("3a030a0161"), "allowed"],
  ["an entry without its key", hex("3a03120161"), "refused"],
  ["a condition after its use", hex("4a020801 5001"), "allowed"],
  ["a condition in a group", hex("43 4a020801 5001 44"), "allowed"],
  ["a condition outside the use's group", hex("5001 43 4a020801 44"), "refused"],
  ["a condition outside the use's nearest message", hex("5001 5a04 4a020801"), "refused"],
  ["an empty message at level 100", levels(99, hex("4a00")), "allowed"],
  ["an empty message at level 101", levels(100, hex("4a00")), "malformed"],
  ["an embedded message that is not set, at level 101", levels(100, hex("6200")), "allowed"],
])("%s", (_, bytes, verdict) => {
  const compare = comparer(gateData(ODD), [[]], {});
  const others = hex("32021001 3a030a0161 4a020801 5001");
  // Once with an empty table, and once with what other bytes and these have taught it.
  expect([bytes, others, bytes].flatMap((each) => compare(each))).toEqual([verdict, "allowed", verdict]);
});

test("a flag's errands to the messages around it, wherever it stands", () => {
  const [d, seen] = [diceFrom(5000), {}];
  const unless = (use, condition) => [{ ...any(use), when: [`not ${condition}`] }];
  const { contract } = project({
    proto: `edition = "2023"; package t;
      message Cmd { Mid mid = 1; Flags flags = 2; bool calm = 3; Mid group = 4 [features.message_encoding = DELIMITED]; }
      message Mid { Flags flags = 2; bool calm = 3; }
      message Flags { uint32 n = 1; bool calm = 3; }`,
    words: {
      top: unless("Flags.n & 0x1", "Cmd.calm"),
      mid: unless("Flags.n & 0x2", "Mid.calm"),
      own: unless("Flags.n & 0x4", "Flags.calm"),
    },
  });
  const compare = comparer(gateData(contract), peersOf(contract), seen);
  const calm = () => (d.chance(75) ? [number(3, 1)] : []);
  for (let run = 0; run < 600; run++) {
    const flags = delimited(2, number(1, d.int(8)), ...calm());
    const group = [Buffer.of(0x23), flags, ...calm(), Buffer.of(0x24)];
    compare(
      Buffer.concat([...d.pick([[flags], [delimited(1, flags, ...calm())], group]), ...calm()]),
    );
  }
  expectVariety(seen, ["allowed", "refused"]);
});

const fields = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
const unlessC = (use, at = "") => `use ${use}\n  needs w\n    unless field t.Cmd.c${at}`;
const INNER = "message t.Inner\n  field 1 s string\n  optional 2 nil message t.Nil\nmessage t.Nil";

// biome-ignore format: one case a row
test.each([
  ["a condition that the marks have no room for", fields(13, (n) => unlessC(`field t.Cmd.f${n}`, n)),
    fields(13, (n) => `  field ${n + 1} f${n} bool\n  field ${n + 21} c${n} bool`), "6801 880201", "6801"],
  ["a condition with a tag of three bytes", unlessC("field t.Cmd.f"), "  field 1 f bool\n  field 3000 c bool", "0801 c0bb0101", "0801"],
  ["bits in a map", "", "  map 1 m string uint32\n    bits\n      bit 0", "0a021001", "0a021002"],
  ["a map of an enum that has no zero", "", "  map 1 m string enum t.E\nenum t.E\n  value 1 A", "0a021001", "0a00"],
  ["a value of two bytes", "", "  field 1 e enum t.E\nenum t.E\n  value 0 Z\n  value 200 A", "08c801", "08c901"],
  ["a zigzag bound at the edge of a kind", "use number t.Cmd.n at-most -128\n  needs w", "  field 1 n sint32", "088101", "08ff01"],
  ["a number that is zero only once it is cut", "use field t.Cmd.n\n  needs w", "  field 1 n int32", "088080808000", "088080808010"],
  ["a string whose condition is further out", unlessC("field t.Inner.s"), `  field 1 inner message t.Inner\n  field 2 c bool\n${INNER}`, "0a030a0161 1001", "0a030a0161"],
  ["a message whose condition is further out", unlessC("field t.Inner.nil"), `  field 1 inner message t.Inner\n  field 2 c bool\n${INNER}`, "0a021200 1001", "0a021200"],
])("what is allowed teaches nothing false about %s", (_, uses, lines, allowed, refused) => {
  const compare = comparer(`word w\n${uses}\nsends t.Cmd\nmessage t.Cmd\n${lines}`, [[]], {});
  const verdicts = [allowed, refused, allowed].flatMap((each) => compare(hex(each)));
  expect(verdicts).toEqual(["allowed", "refused", "allowed"]);
});

test("a table that is full leaves the rest to the walk", () => {
  const types = Array.from({ length: 80 }, (_, at) => at);
  const data = [
    "word w\nuse string t.M79.s starts 'ab'\n  needs w\nsends t.Cmd\nmessage t.Cmd",
    ...types.map((at) => `  repeated ${at + 1} m${at} message t.M${at}`),
    ...types.map((at) => `message t.M${at}\n  field 2047 s string`),
  ].join("\n");
  const protocol = readProtocol(data);
  const scan = createScan(protocol);
  scan.standing = standingsOf(protocol)(new Set());
  const refuses = (text) => {
    const bytes = Buffer.concat(types.map((at) => delimited(at + 1, delimited(2047, text))));
    return !pass(scan, protocol.roots.get("t.Cmd"), bytes) || scan.refused;
  };
  expect(["ac", "abc", "ac"].map(refuses)).toEqual([false, true, false]);
  expect(scan.standing.watches, "the last type has no step").toEqual([]);
});

test("peers that lack the same share a table, and keep it when many others come", () => {
  const words = Array.from({ length: 8 }, (_, at) => `w${at}`);
  const data = [
    ...words.map((word, at) => `word ${word}\nuse field t.Cmd.f${at}\n  needs ${word}`),
    "sends t.Cmd\nmessage t.Cmd",
    ...words.map((_, at) => `  field ${at + 1} f${at} bool`),
  ].join("\n");
  const standingFor = standingsOf(readProtocol(data));
  expect(standingFor(new Set(["w1", "other"]))).toBe(standingFor(new Set(["w1"])));

  const createPeer = createGate(data);
  const sets = Array.from({ length: 256 }, (_, bits) => words.filter((_, at) => (bits >> at) & 1));
  const peers = sets.map((set) => createPeer({ version: "1", words: set }));
  const allowed = (peer) => words.filter((_, at) => !peer.refusal("t.Cmd", number(at + 1, 1)));
  expect(peers.map(allowed)).toEqual(sets);
});
