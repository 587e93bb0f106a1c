// The gate against `evaluate`, on bytes from real encoders.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import protobuf from "protobufjs";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/api/index.js";
import { rootName, rootsOf } from "../../src/contract/reach.js";
import { severalCommands } from "../../src/contract/semantics/travels-with.js";
import { spell, spellList } from "../../src/contract/spelling.js";
import { loadRelease, PROTOCOLS, releasesOf } from "../support/corpus.js";
import { folder } from "../support/folder.js";
import { hasCorpus } from "../support/needs.js";
import { any, only, project } from "../support/projects.js";
import { dice, randomModel, specOf } from "../support/random-projects.js";
import { descriptorsOf, libraryEncoders, oddEncoding, randomMessage } from "../support/wire.js";
import { gateOf } from "./typescript-gate.js";

/** Dice that draw from one seeded stream, for the many small choices inside a message. */
function fastDice(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 50_021 });
  let next = 0;
  return dice((_, below) => numbers[next++ % numbers.length] % below);
}

function encodersOf({ contract, paths }, roots = [paths.cwd]) {
  const copies = paths.protos.map((path) => [
    relative(
      roots.find((root) => path.startsWith(root)),
      path,
    ),
    readFileSync(path, "utf8"),
  ]);
  const sources = copies.filter(([name]) => !name.includes("gogo")).map(([, text]) => text);
  return libraryEncoders(contract, descriptorsOf(folder(Object.fromEntries(copies))), sources);
}

/** Compares verdicts on `count` random messages, and tallies the reasons in `seen`. */
function compare(d, contract, encoders, count, seen) {
  const createPeer = gateOf(contract).createPeer;
  const odd = (type, message) => oddEncoding(d, contract, type, message);
  for (let run = 0; run < count; run++) {
    const root = d.pick(rootsOf(contract));
    const message = randomMessage(d, contract, root.type);
    const words = [...contract.words.keys()].filter(() => d.chance(run % 3 ? 60 : 100));
    const { needs, uncovered } = evaluate(contract, rootName(root), message);
    const missing = needs.filter((word) => !words.includes(word));
    const reason = uncovered.length > 0 ? "uncovered" : missing.length > 0 ? "missing" : "allowed";
    seen[reason] = (seen[reason] ?? 0) + 1;
    const peer = createPeer({ version: "1", words });
    for (const [name, encode] of Object.entries({ ...encoders, odd })) {
      const bytes = encode(root.type, message);
      const refusal = peer.refusal(rootName(root), bytes);
      const got = {
        reason: refusal?.reason ?? "allowed",
        missing: refusal?.missing ?? [],
        uncovered: refusal?.reason === "uncovered" ? refusal.uses : [],
      };
      const wanted = { reason, missing, uncovered };
      // `expect` costs more than all the rest, so it only shows a difference.
      if (isDeepStrictEqual(got, wanted)) continue;
      expect(got, `${name} ${root.type} ${Buffer.from(bytes).toString("hex")}`).toEqual(wanted);
    }
  }
}

function expectVariety(seen) {
  for (const reason of ["allowed", "missing", "uncovered"])
    expect(seen[reason], reason).toBeGreaterThan(10);
}

test("random schemas", () => {
  const [d, seen] = [fastDice(1), {}];
  // Each has a package of its own, so that one run of buf compiles them all.
  const specs = Array.from({ length: 150 }, (_, run) => {
    const spec = specOf(randomModel(d));
    return { ...spec, proto: `syntax = "proto3"; package p${run}.t; ${spec.proto}` };
  });
  const contracts = specs.map((spec) => project(spec).contract);
  // The libraries are slow, so only some schemas get their bytes too.
  const sources = specs.slice(0, 25).map(({ proto }) => proto);
  const encoders = libraryEncoders(
    { messages: new Map(contracts.flatMap(({ messages }) => [...messages])) },
    descriptorsOf(folder(Object.fromEntries(sources.map((text, run) => [`${run}.proto`, text])))),
    sources,
  );
  for (const [run, contract] of contracts.entries())
    compare(d, contract, run < sources.length ? encoders : {}, 40, seen);
  expectVariety(seen);
});

const SCALARS =
  "double float int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 bool string bytes".split(
    " ",
  );

const EVERY_KIND = {
  proto: `edition = "2023"; package t; option features.field_presence = IMPLICIT;
    enum E { Z = 0; A = 1; MINUS = -5; FAR = 100000; }
    message Op { E e = 1; bool x = 2; Cmd back = 3; }
    message Cmd {
      ${SCALARS.map((type, i) => `${type} s${i} = ${i + 1}; repeated ${type} r${i} = ${i + 21};`).join(" ")}
      map<string, E> me = 40; map<int32, string> ms = 41; map<string, Op> mo = 42; repeated bytes def = 43;
      E mode = 44 [features.field_presence = EXPLICIT]; Op group = 45 [features.message_encoding = DELIMITED];
      bool high = 536870911; oneof o { Op a = 3000; E b = 3001; string c = 3002; }
    }`,
  protocol: { sends: ["Cmd"], embedded: { "Cmd.def": "Op" } },
  words: {
    ...Object.fromEntries(
      SCALARS.flatMap((_, i) => [
        [`s${i}`, [`Cmd.s${i}`]],
        [`r${i}`, [`Cmd.r${i}`]],
      ]),
    ),
    zero: ["Cmd.me = Z"],
    far: ["Cmd.me = FAR"],
    nokey: ['Cmd.me[""]'],
    novalue: ['Cmd.ms = ""'],
    accent: ['Cmd.mo["é*"]', 'Cmd.c = "a*"'],
    high: ["Cmd.high"],
    group: ["Cmd.group"],
    def: ["Cmd.def"],
    root: ["Cmd"],
    x: [only("Op.x", "Cmd.a", "Cmd.c"), only("Op.x", "Op.e = Z", "Op.e = MINUS")],
    x2: [only("Op.x", "Cmd.b = A"), only("Op.x", "Cmd.mode = Z")],
  },
};

test("every kind of field", () => {
  const loaded = project(EVERY_KIND);
  const seen = {};
  compare(fastDice(2), loaded.contract, { bufbuild: encodersOf(loaded).bufbuild }, 600, seen);
  expectVariety(seen);
});

describe.skipIf(!hasCorpus())("real protocols", () => {
  test.each(PROTOCOLS)("%s, with a word on every third use", (name) => {
    const d = fastDice(3);
    const release = releasesOf(name).at(-1);
    const { contract } = loadRelease(release);
    const uses = [...contract.messages.values()].flatMap(({ name: type, fields }) =>
      [...fields.values()]
        .flatMap(({ number: field, kind, label, key, type: of }) => [
          kind === "enum"
            ? { kind: "value", type, field, value: 1 }
            : { kind: "field", type, field },
          ...(key === "string" || of === "string"
            ? [{ kind: label === "map" ? "key" : "string", type, field, text: "a", prefix: true }]
            : []),
        ])
        .filter(
          (use) =>
            use.kind !== "value" || contract.enums.get(fields.get(use.field).type).values.has(1),
        ),
    );
    const words = uses
      .filter(() => d.chance(33))
      .map((use, index) => {
        const commands = severalCommands(contract, use);
        const entry =
          commands && d.chance(50)
            ? only(spell(contract, use), ...spellList(contract, commands).slice(1))
            : any(spell(contract, use));
        return [`w${index}`, { means: "It does.", why: "It did not.", covers: [entry] }];
      });
    const loaded = loadRelease(release, { words: Object.fromEntries(words) });
    const seen = {};
    compare(d, loaded.contract, encodersOf(loaded, release.protocol.include), 2500, seen);
    expectVariety(seen);
  });
});

test("truncated and mutated bytes never throw, and what is let through decodes", () => {
  const d = fastDice(4);
  const loaded = project(EVERY_KIND);
  const { contract } = loaded;
  const peer = gateOf(contract).createPeer({ version: "1", words: contract.words.keys() });
  const seen = { malformed: 0, uncovered: 0, allowed: 0 };
  for (let run = 0; run < 1500; run++) {
    const sound = oddEncoding(d, contract, "t.Cmd", randomMessage(d, contract, "t.Cmd", 3));
    const verdict = peer.refusal("t.Cmd", sound);
    for (let mutation = 0; mutation < 10; mutation++) {
      const bytes = Buffer.from(
        sound.subarray(0, mutation < 3 ? d.int(sound.length + 1) : undefined),
      );
      if (mutation >= 3) bytes[d.int(bytes.length + 1)] = d.int(256);
      const reason = peer.refusal("t.Cmd", bytes)?.reason ?? "allowed";
      seen[reason]++;
      if (reason === "allowed")
        expect(() =>
          protobuf.Reader.create(Buffer.concat([bytes, Buffer.of(12)])).skipType(3, 0, 1),
        ).not.toThrow();
    }
    expect(peer.refusal("t.Cmd", sound), "bad bytes leave nothing behind").toEqual(verdict);
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(300);
});
