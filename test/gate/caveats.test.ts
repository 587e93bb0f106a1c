// Broken releases and conditional words, in every gate. conformance/fleet.json has the sentences.
import fc from "fast-check";
import protobuf from "protobufjs";
import semver from "semver";
import { beforeAll, describe, expect, test } from "vitest";
import { isInRange, rangeFault } from "../../src/contract/ranges.js";
import { releaseAfter, versionOf } from "../../src/contract/versions.js";
import { any, project } from "../support/projects.js";
import { PROSE } from "../support/prose.js";
import { LANGUAGES } from "./languages.js";
import { gateOf, typescriptGate } from "./typescript-gate.js";

const seed = Number(process.env.CAPWORD_SEED ?? 16);
const one = fc.constantFrom;
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
const dotted = (part, minLength, maxLength) =>
  fc.array(part, { minLength, maxLength }).map((parts) => parts.join("."));

const number = one("0", "1", "1", "2", "10");
const identifier = one("0", "1", "2", "10", "rc", "RC", "rc-1", "rc1", "-", "1a");
const preRelease = fc.oneof(one(""), joined(one("-"), dotted(identifier, 1, 3)));
const exact = joined(dotted(number, 3, 3), preRelease);
const partial = joined(dotted(number, 1, 2), one("", ".x"));
const bound = fc.oneof(exact, exact, partial);
const comparator = joined(one("", "=", "v", "<", "<=", ">", ">=", "~", "^"), bound);
const range = fc.oneof(
  comparator,
  joined(comparator, one(" ", " || "), comparator),
  joined(bound, one(" - "), bound),
);
const version = fc.oneof(
  joined(one("", "v"), exact, one("", "+b.01", "+a-b")),
  joined(
    one("", "", "", " ", "\ufeff", "\u0085", "V", "=", "vv", "0", "+", "-"),
    bound,
    one("", "", "\n", "\u00a0", "+", "-", ".", ".01", "+a+b", "+a..b", "-a_b", "é", "-٣"),
  ),
);

const marked = joined(
  one("", "V", "agent-", "1..", "go1.2 "),
  dotted(number, 1, 4),
  one("", "", "-", "-", ".", "_", "~", " ", "+", "..", " ("),
  one(
    ..."alpha beta rc pre preview prerelease dev snapshot nightly canary RC Dev device ſnapshot".split(
      " ",
    ),
  ),
  one("", "1", "10", ".2", "-linux", "built", "é"),
);
const lone = joined(
  one("", "", "", "v"),
  one("2026", "2026", "1926", "12"),
  one("00", "01", "12", "13"),
  one("", "0", "00", "01", "31", "32"),
  one("", "", "123000", "1230000"),
);

const RANGES = ["*", ...fc.sample(fc.noBias(range), { seed, numRuns: 100 })]
  .filter((each) => !rangeFault(each))
  // The registry takes a bare 1.0.0-2.1 for a slip.
  .map((each) => each.replace(/(?<=^|\|\| )(?=v?[\d.]+-\d+\.\d\S*(?:$| \|))/g, "="));
const VERSIONS = [
  ...fc.sample(fc.noBias(version), { seed, numRuns: 400 }),
  ...fc.sample(fc.noBias(marked), { seed, numRuns: 200 }),
  ...fc.sample(fc.noBias(lone), { seed, numRuns: 100 }),
  // Each bound, and its nearest neighbours.
  ...RANGES.flatMap((each) => each.match(/\d+\.\d+\.\d+\S*/g) ?? []).flatMap((each) => [
    each,
    `${each}-0`,
    `${each}.0`,
  ]),
  ...[250, 251].map((length) => `1.0.0-${"a".repeat(length)}`),
  ...[0, 1].map((more) => `${Number.MAX_SAFE_INTEGER + more}.0.0`),
  `1.0.0-${"9".repeat(30)}`,
  "",
];

/** A word for each item, which `Cmd` needs by a field of its own, and a message that needs them all. */
function protocolOf(items, wordOf, agentsOf = () => ({})) {
  const words = items.map((_, at) => `w${100 + at}`);
  const { contract } = project({
    proto: `message Cmd { ${words.map((word, at) => `bool ${word} = ${at + 1};`).join(" ")} }`,
    words: Object.fromEntries(
      words.map((word, at) => [word, { covers: [any(`Cmd.${word}`)], ...wordOf(items[at]) }]),
    ),
    agents: agentsOf(words),
  });
  const writer = protobuf.Writer.create();
  for (const at of words.keys()) writer.uint32((at + 1) * 8).bool(true);
  return {
    words,
    contract,
    hex: Buffer.from(writer.finish()).toString("hex"),
  };
}

const TEXTS = [...PROSE.map((text) => text.slice(0, 200)), `\`\${x}\` 100%41 "# \\u{41} {word}`];
const ranges = protocolOf(RANGES, (each) => ({ broken: { [each]: "It fails." } }));
const prose = protocolOf(
  TEXTS,
  (text) => ({ broken: { "1.0.0": `${text}!` } }),
  (words) => ({
    agent: { conditional: Object.fromEntries(words.map((word, at) => [word, `${TEXTS[at]}!`])) },
  }),
);
const contracts = [ranges.contract, prose.contract];

function typescriptGates(contracts) {
  const gates = contracts.map(typescriptGate);
  return (requests) => requests.map((request) => gates[request.protocol](request));
}

const TYPESCRIPT = { language: "TypeScript", isThere: true, build: typescriptGates };

for (const { language, isThere, build } of [TYPESCRIPT, ...LANGUAGES]) {
  describe.runIf(isThere)(`the ${language} gate`, () => {
    let ask: (requests: object[]) => Record<string, unknown>[];
    beforeAll(() => {
      ask = build(contracts);
    });

    test("finds a version in a range exactly where the semver library does", () => {
      const { words, hex } = ranges;
      const parsed = RANGES.map((each) => new semver.Range(each, { includePrerelease: true }));
      const answers = ask(
        VERSIONS.map((version) => ({ protocol: 0, root: "t.Cmd", version, words, hex })),
      );
      for (const [at, version] of VERSIONS.entries()) {
        const valid = versionOf(version)?.version;
        // The library cannot test `1.4.0rc1`, which stands for every pre-release of 1.4.0.
        const isIn = (index) =>
          releaseAfter(version) ? isInRange(version, RANGES[index]) : parsed[index].test(valid);
        const wanted = words.filter((_, index) => !valid || isIn(index));
        expect(String(answers[at]?.missing ?? []), JSON.stringify(version)).toBe(String(wanted));
      }
      expect(answers.filter((answer) => answer).length).toBeGreaterThan(200);
    });

    test("gives back any cause or condition as the text that it was", () => {
      const { words, hex } = prose;
      const request = { protocol: 1, root: "t.Cmd", version: "1.0.0", hex };
      const [announced, silent] = ask([words, []].map((words) => ({ ...request, words })));
      const caveats = words.map((word, at) => ({
        word,
        why: `${TEXTS[at]}!`.trim().replace(/\s+/g, " "),
      }));
      expect([announced.broken, silent.conditional]).toEqual([caveats, caveats]);
      for (const { why } of caveats) expect(announced.message).toContain(why);
    });
  });
}

test("peers with the same words differ by version, in supports and in the error", () => {
  const { words, contract } = protocolOf(["1.5.0"], (each) => ({
    broken: { [each]: "It fails." },
  }));
  const { createPeer, RefusalError } = gateOf(contract);
  const peers = ["1.6.0", "1.5.0", "1.6.0", 1.5, null].map((version) =>
    createPeer({ version, words }),
  );
  const bytes = Uint8Array.of(8, 1);
  const allowed = [true, false, true, false, false];
  expect(peers.map((peer) => peer.supports("w100"))).toEqual(allowed);
  expect(peers.map((peer) => !peer.refusal("t.Cmd", bytes))).toEqual(allowed);
  expect(new RefusalError(peers[1].refusal("t.Cmd", bytes))).toMatchObject({
    reason: "missing",
    broken: [{ word: "w100", why: "It fails." }],
  });
});
