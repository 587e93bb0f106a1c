// The Rust and Go gates on the conformance vectors, and against the TypeScript gate, to the letter.
import { isDeepStrictEqual } from "node:util";
import protobuf from "protobufjs";
import { beforeAll, describe, expect, test } from "vitest";
import { loadFiles, only, project } from "../support/projects.js";
import { VECTORS } from "./conformance-vectors.js";
import { LANGUAGES } from "./languages.js";
import { randomGate } from "./random-gates.js";
import { typescriptGate } from "./typescript-gate.js";

const seed = Number(process.env.CAPWORD_SEED ?? 15);
const scale = Math.ceil(Number(process.env.CAPWORD_RUNS ?? 100) / 100);

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const wrap = (number, bytes) =>
  Buffer.from(
    protobuf.Writer.create()
      .uint32(number * 8 + 2)
      .bytes(bytes)
      .finish(),
  );

/** Every way to nest, a long list under a command that comes last, and many fields and keys. */
const LIMITS = {
  proto: `edition = "2023"; package t; import "google/protobuf/any.proto";
    import "google/protobuf/field_mask.proto";
    message Tags { map<string, bool> on = 1; }
    message Cmd {
      Cmd next = 1; Cmd group = 2 [features.message_encoding = DELIMITED]; google.protobuf.Any any = 3;
      map<string, google.protobuf.Any> anys = 4; repeated Cmd list = 5; bool flag = 6;
      oneof o { bool start = 7; bool stop = 8; ${times(100, (at) => `Cmd arm${at} = ${at + 100};`).join(" ")} }
      Cmd far = 5000; Row0 row = 9; Tags tags = 10; google.protobuf.FieldMask mask = 11;
      ${times(70, (at) => `Cmd m${at} = ${at + 20};`).join(" ")}
    }
    ${times(24, (at) => `message Row${at} { Row${(at + 1) % 24} row = 9; }`).join(" ")}`,
  protocol: {
    sends: ["Cmd"],
    embedded: { "Cmd.any": ["Cmd"], "Cmd.anys": ["Cmd"], "Cmd.mask": "Tags" },
  },
  words: {
    many: [{ ...only("count(Cmd.list) > 1", "Cmd.start"), when: ["not Cmd.flag"] }],
    group: [{ use: "Cmd.group", with: "any", when: ["Cmd.flag"] }],
    keys: times(70, (at) => only(`Tags.on["k${at}"]`, "Cmd.start")),
  },
};

const loadVectors = ({ proto, registry }) =>
  loadFiles({ "t.proto": proto.join("\n"), "capabilities.yaml": JSON.stringify(registry) });

function testGate(build) {
  let [random, contracts, ask] = [];
  beforeAll(() => {
    random = times(12 * scale, (at) => randomGate(seed + at));
    contracts = [...random, ...VECTORS.map(loadVectors), project(LIMITS)].map(
      ({ contract }) => contract,
    );
    ask = build(contracts);
  });

  /** Gives the answers. `expect` costs more than all the rest, so it only shows a difference. */
  function compare(requests) {
    const gates = new Map();
    const answers = ask(requests);
    for (const [at, request] of requests.entries()) {
      const { protocol } = request;
      if (!gates.has(protocol)) gates.set(protocol, typescriptGate(contracts[protocol]));
      const wanted = gates.get(protocol)(request);
      // Half of a character is U+FFFD in UTF-8.
      if (wanted?.message) wanted.message = wanted.message.toWellFormed();
      if (!isDeepStrictEqual(answers[at], wanted))
        expect(answers[at], `${request.root} ${request.hex.slice(0, 2000)}`).toEqual(wanted);
    }
    return answers;
  }

  const ofLimits = (bytes, more) => ({
    protocol: contracts.length - 1,
    root: "t.Cmd",
    words: [],
    hex: bytes.toString("hex"),
    ...more,
  });

  test.each(VECTORS)("passes $name", (vectors) => {
    const [{ cases }, protocol] = [vectors, random.length + VECTORS.indexOf(vectors)];
    const answers = ask(cases.map((each) => ({ ...each, protocol })));
    for (const [at, each] of cases.entries()) expect(answers[at], each.name).toEqual(each.expect);
  });

  test("agrees on random protocols, with whole and damaged messages", () => {
    const requests = random.flatMap((gate, protocol) =>
      gate.requests(600).map((request) => ({ ...request, protocol })),
    );
    const kinds = compare(requests).map((answer) =>
      answer ? (answer.reason ?? Object.keys(answer)[0]) : "allowed",
    );
    for (const kind of ["allowed", "missing", "uncovered", "malformed", "needs", "words", "error"])
      expect(kinds.filter((each) => each === kind).length, kind).toBeGreaterThan(20);
  });

  test("agrees at the limit of depth, and in Rust needs only a small stack", () => {
    const any = (inner) => Buffer.concat([wrap(1, Buffer.from("t.Cmd")), wrap(2, inner)]);
    const group = (tag) => (inner) => Buffer.concat([Buffer.of(tag), inner, Buffer.of(tag + 1)]);
    const nest = (step, count, inner = Buffer.of()) =>
      times(count, () => step).reduce((bytes, each) => each(bytes), inner);
    const steps = [
      (inner) => wrap(1, inner),
      (inner) => wrap(5000, inner),
      (inner) => wrap(9, inner),
      (inner) => wrap(3, any(inner)),
      (inner) => wrap(4, wrap(2, any(inner))),
      group(0x13),
      group(0x7b),
    ];
    const messages = steps.flatMap((step) =>
      [33, 34, 49, 50, 51, 100, 101, 400].flatMap((count) => [
        nest(step, count),
        wrap(1, nest(step, count)),
        // A condition at the bottom reads ahead through as many groups again.
        nest(step, count - 1, group(0x13)(nest(group(0x7b), 100))),
      ]),
    );
    const answers = compare(messages.map((bytes) => ofLimits(bytes)));
    expect(answers.filter((answer) => answer === null).length).toBeGreaterThan(20);
    expect(answers.filter((answer) => /100 levels/.test(answer?.message)).length).toBeGreaterThan(
      20,
    );
  });

  test("reads a long list's command once, and tells more than 64 single fields apart", () => {
    const fields = Buffer.concat(times(70, (at) => wrap(at + 20, Buffer.of())));
    const answers = compare([
      ofLimits(Buffer.from(`${"2a00".repeat(100_000)}3801`, "hex"), { words: ["many"] }),
      ofLimits(fields),
      ofLimits(Buffer.concat([fields, wrap(89, Buffer.of())])),
    ]);
    expect(answers.map((answer) => answer?.reason)).toEqual([undefined, undefined, "malformed"]);
  });

  test("finds a path's key among many", () => {
    const start = Buffer.from("3801", "hex");
    const paths = ["on.k6", "on.k69.x", "on.`k69`", "on.k70", "on.k", "on"];
    const answers = compare(
      paths.map((path) => ofLimits(Buffer.concat([wrap(11, wrap(1, Buffer.from(path))), start]))),
    );
    expect(paths.filter((_, at) => answers[at]?.reason === "missing")).toEqual(paths.slice(0, 3));
    expect(answers.slice(3).filter(Boolean)).toEqual([]);
  });

  test("shows a version in the same way, whatever it holds", () => {
    const hidden = times(0xe0100, String.fromCodePoint)
      .join("")
      .match(/.?[\p{Cc}\p{Cf}]{1,90}./gsu);
    const versions = [...hidden, "", "é".repeat(101), `x${"🎉".repeat(60)}`];
    const answers = compare(versions.map((version) => ofLimits(Buffer.of(0), { version })));
    expect(answers.length).toBeGreaterThan(20);
  });
}

for (const { language, isThere, build } of LANGUAGES)
  describe.runIf(isThere)(`the ${language} gate`, () => testGate(build));
