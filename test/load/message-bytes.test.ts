// `capword needs` must give the generated gate's verdict, although it shares no code with the gate.
import { expect, test } from "vitest";
import { sidesOf } from "../../src/contract/project.js";
import { rootName, rootsOf } from "../../src/contract/reach.js";
import { groundsIn, unknownGround, verdictOn } from "../../src/contract/semantics/evaluate.js";
import { formatNeeds } from "../../src/explain/needs-report.js";
import { decodeMessage } from "../../src/load/message-bytes.js";
import { Malformed } from "../../src/load/wire.js";
import { damaged, diceOf, randomGate } from "../gate/random-gates.js";
import { gateOf } from "../gate/typescript-gate.js";
import { folder } from "../support/folder.js";
import { filesOf, project } from "../support/projects.js";

function decode(contract, type, bytes) {
  try {
    return decodeMessage(contract, type, bytes);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
  }
}

function ours(contract, root, bytes, sides = sidesOf({})) {
  const decoded = decode(contract, root.type, bytes);
  if (!decoded) return { reason: "malformed" };
  const { message, unknown } = decoded;
  const grounds = [...groundsIn(contract, rootName(root), message), ...unknown.map(unknownGround)];
  const { needs: missing, uncovered } = verdictOn(grounds);
  if (uncovered.length > 0) return { reason: "uncovered", missing, uses: uncovered };
  if (missing.length === 0) return { reason: "allowed" };
  const refusal = { grounds, words: contract.words, sides };
  const text = formatNeeds({ needs: [], missing, refusal }, { agent: "1" });
  return { reason: "missing", missing, message: /Refused\. (.*)/.exec(text)[1] };
}

function gates(peer, root, bytes) {
  const { reason = "allowed", missing, uses, message } = peer.refusal(rootName(root), bytes) ?? {};
  if (reason === "uncovered") return { reason, missing, uses };
  return reason === "missing" ? { reason, missing, message } : { reason };
}

const peerOf = (contract) => gateOf(contract).createPeer({ version: "1", words: [] });

const FIRST = Number(process.env.CAPWORD_SEED ?? 0);
const SEEDS = Array.from({ length: 12 }, (_, at) => FIRST + at);

test("whole and damaged messages get the gate's verdict", () => {
  const seen = { allowed: 0, missing: 0, uncovered: 0, malformed: 0 };
  for (const seed of SEEDS) {
    const { contract, sample } = randomGate(seed);
    const [d, peer] = [diceOf(seed), peerOf(contract)];
    for (let run = 0; run < 100; run++) {
      const { direction, root: name, isSent, bytes: whole } = sample();
      if (!isSent) continue;
      const root = rootsOf(direction).find((each) => each.sent && rootName(each) === name);
      const sides = sidesOf({ isReverse: direction !== contract });
      const twice = Buffer.concat([whole, whole]);
      for (const bytes of [whole, twice, damaged(d, whole), damaged(d, whole)]) {
        const wanted = gates(peer, root, bytes);
        seen[wanted.reason]++;
        const label = `seed ${seed}: ${name} ${Buffer.from(bytes).toString("hex")}`;
        expect(ours(direction, root, bytes, sides), label).toEqual(wanted);
      }
    }
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(50);
});

const JOB = {
  proto: `message Cmd { string src = 1; map<string, string> attrs = 2; map<string, string> env = 3;
    Cmd next = 4; }`,
  words: {
    remote: [{ use: "Cmd.src", when: ['not Cmd.attrs["m"] = "l"'] }],
    local: ['Cmd.env["m"] = "l"'],
    odd: ['Cmd.env = "\\ufffd"'],
  },
};

const nested = (levels) =>
  levels === 0 ? "" : ((inner) => `22${varint(inner.length / 2)}${inner}`)(nested(levels - 1));
const varint = (n) => Buffer.from(n < 128 ? [n] : [(n % 128) + 128, n >> 7]).toString("hex");

// biome-ignore format: one case a row
test.each([
  ["a key that a condition reads", "0a0178 12060a016d120170", "missing"],
  ["that key twice", "0a0178 12060a016d12016c 12060a016d120170", "malformed"],
  ["two keys that are not UTF-8", "12030a01fe 12030a01ff", "allowed"],
  ["an earlier copy of another map's key", "1a060a016d12016c 1a060a016d120170", "missing"],
  ["an entry with two keys", "1a060a016d0a016e", "malformed"],
  ["an entry with two values", "1a0612016d12016e", "malformed"],
  ["an entry with a third field", "1a021801", "uncovered"],
  ["a string and then its zero", "0a0178 0a00", "missing"],
  ["a real U+FFFD", "1a051203efbfbd", "missing"],
  ["a byte that decodes to one", "1a031201ff", "allowed"],
  ["a varint of 64 bits", "48ffffffffffffffffff01", "uncovered"],
  ["a varint of 65 bits", "48ffffffffffffffffff02", "malformed"],
  ["a tag of 33 bits", "888080801001", "malformed"],
  ["100 levels", nested(100), "allowed"],
  ["101 levels", nested(101), "malformed"],
  ["100 groups", "4b".repeat(100) + "4c".repeat(100), "uncovered"],
  ["101 groups", "4b".repeat(101) + "4c".repeat(101), "malformed"],
])("%s", (_, hex, reason) => {
  const { contract } = project(JOB);
  const [root] = rootsOf(contract);
  const bytes = Buffer.from(hex.replaceAll(" ", ""), "hex");
  expect(ours(contract, root, bytes).reason).toBe(reason);
  expect(ours(contract, root, bytes)).toEqual(gates(peerOf(contract), root, bytes));
});

test("needs lists the first 1,000 unknown fields, and judges what follows them", () => {
  const unknown = Array.from({ length: 1500 }, (_, at) => `${varint((at + 16) * 8)}00`);
  const input = Buffer.from(`${unknown.join("")}0a0178`, "hex");
  const { code, out } = folder(filesOf(JOB)).capwordWith(
    { input },
    "needs",
    "--binary",
    "--format",
    "json",
  );
  const uncovered = Array.from({ length: 1000 }, (_, at) => `t.Cmd.#${at + 16}`).sort();
  expect([code, JSON.parse(out)]).toEqual([1, { needs: ["remote"], missing: [], uncovered }]);
});
