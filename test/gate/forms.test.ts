// The gate against `evaluate` and `announcedIn`, on registries that draw on every form of use.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { allEntries } from "../../src/contract/contract.js";
import { rootName, rootsOf } from "../../src/contract/reach.js";
import { announcedIn, evaluate } from "../../src/contract/semantics/evaluate.js";
import { spell } from "../../src/contract/spelling.js";
import { loadForms, messagesOfForms, randomForms } from "../support/random-forms.js";
import { dice } from "../support/random-projects.js";
import { encoderOf, everyForm, messageOf } from "./every-form.js";
import { gateOf } from "./typescript-gate.js";

const numbers = fc.sample(fc.noBias(fc.nat()), { seed: 14, numRuns: 50_021 });
function diceFrom(next) {
  return dice((_, below) => numbers[next++ % numbers.length] % below);
}

/** `expect` costs more than all the rest, so it only shows a difference. */
function expectSame(got, wanted, root, bytes) {
  if (!isDeepStrictEqual(got, wanted))
    expect(got, `${root} ${Buffer.from(bytes).toString("hex")}`).toEqual(wanted);
}

/** Gives a function that compares the verdicts of a peer with no words, and returns the refusal. */
function comparer(d, contract) {
  const peer = gateOf(contract).createPeer({ version: "1", words: [] });
  const encode = encoderOf(d, contract);
  return (root, type, message) => {
    const bytes = encode(type, message);
    const { reason, missing = [], uses } = peer.refusal(root, bytes) ?? {};
    const got = { needs: missing, uncovered: reason === "missing" || !reason ? [] : uses };
    expectSame(got, evaluate(contract, root, message), root, bytes);
    expect(reason).not.toBe("malformed");
    return { reason: reason ?? "allowed", missing, uses };
  };
}

test("small random registries", () => {
  const d = diceFrom(0);
  const seen = { allowed: 0, missing: 0, uncovered: 0 };
  for (let run = 0; run < 100; run++) {
    const model = randomForms(d);
    const contract = loadForms(model)?.contract;
    if (!contract) continue;
    const [compare, messages] = [comparer(d, contract), messagesOfForms(model)];
    for (let count = 0; count < 25; count++)
      seen[compare("t.Cmd", "t.Cmd", d.pick(messages)).reason]++;
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
});

const d = diceFrom(777);
const contract = everyForm(d);

test("every form on every kind of field, spelled as the registry does", () => {
  const compare = comparer(d, contract);
  const roots = rootsOf(contract).filter(({ sent }) => sent);
  const spellings = new Set(allEntries(contract).map(({ entry }) => spell(contract, entry.use)));
  const needed = new Set();
  for (let run = 0; run < 1200; run++) {
    const root = d.pick(roots);
    const { reason, missing, uses } = compare(
      rootName(root),
      root.type,
      messageOf(d, contract, root.type),
    );
    for (const word of missing) needed.add(word);
    if (reason === "missing") expect(uses.filter((use) => !spellings.has(use))).toEqual([]);
  }
  expect(needed.size / contract.words.size).toBeGreaterThan(0.7);
});

test("every form as an announcement", () => {
  const [wordsOf, encode] = [gateOf(contract).wordsOf, encoderOf(d, contract)];
  const announced = new Set();
  for (let run = 0; run < 600; run++) {
    const [root, type] = d.pick([
      ["t.Op", "t.Op"],
      ["t.Cmd", "t.Cmd"],
      ["/t.Hello/Greet", "t.Cmd"],
      ["/t.Svc/Go", "t.Cmd"],
    ]);
    const message = messageOf(d, contract, type);
    const bytes = encode(type, message);
    const words = wordsOf(root, bytes);
    expectSame(words, announcedIn(contract, root, message), root, bytes);
    for (const word of words) announced.add(word);
  }
  expect(announced.size / contract.words.size).toBeGreaterThan(0.8);
});

test("damaged bytes get a verdict and leave nothing behind, and what is let through decodes", () => {
  const gate = gateOf(contract);
  const peer = gate.createPeer({ version: "1", words: contract.words.keys() });
  const [wordsOf, encode] = [gate.wordsOf, encoderOf(d, contract)];
  const seen = { malformed: 0, uncovered: 0, allowed: 0, unannounced: 0 };
  const decodes = (bytes) =>
    protobuf.Reader.create(Buffer.concat([bytes, Buffer.of(12)])).skipType(3, 0, 1);
  for (let run = 0; run < 400; run++) {
    const sound = encode("t.Cmd", messageOf(d, contract, "t.Cmd", 2));
    const verdicts = () => [peer.refusal("t.Cmd", sound), wordsOf("t.Cmd", sound)];
    const before = verdicts();
    for (let mutation = 0; mutation < 6; mutation++) {
      const bytes = Buffer.from(
        sound.subarray(0, mutation < 2 ? d.int(sound.length + 1) : undefined),
      );
      if (mutation >= 2) bytes[d.int(bytes.length + 1)] = d.int(256);
      const reason = peer.refusal("t.Cmd", bytes)?.reason ?? "allowed";
      seen[reason]++;
      if (reason === "allowed") decodes(bytes);
      try {
        wordsOf("t.Cmd", bytes);
      } catch (error) {
        expect(error.message).toMatch(/^The announcement is malformed: in /);
        seen.unannounced++;
        continue;
      }
      decodes(bytes);
    }
    expectSame(verdicts(), before, "t.Cmd", sound);
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
});
