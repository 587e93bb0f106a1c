// The TypeScript gate and the reference on the conformance vectors. languages.test.ts has the rest.
import { describe, expect, test } from "vitest";
import { brokenIn, contractsIn } from "../../src/contract/contract.js";
import { rootName, rootsOf } from "../../src/contract/reach.js";
import { announcedIn, evaluate } from "../../src/contract/semantics/evaluate.js";
import { isBelow } from "../../src/contract/versions.js";
import { decodeMessage } from "../../src/load/message-bytes.js";
import { VECTORS } from "./conformance-vectors.js";
import { typescriptGate } from "./typescript-gate.js";

/** The decoder keeps only what `covers` can tell apart, so it is given `announced` as that. */
function hearing(contract) {
  const words = [...contract.words].map(([name, word]) => [
    name,
    { ...word, covers: word.announced ? [{ use: word.announced }] : [] },
  ]);
  return { ...contract, words: new Map(words) };
}

describe.each(VECTORS)("$name", ({ contract, cases }) => {
  test("the TypeScript gate", () => {
    const gate = typescriptGate(contract);
    for (const each of cases) expect.soft(gate(each), each.name).toEqual(each.expect);
  });

  test("the reference, where the bytes are well formed", () => {
    for (const { name, root: given, version, words, hex, ask, stricter, expect: wanted } of cases) {
      if (stricter || wanted?.error || wanted?.reason === "malformed") continue;
      const root = given.replace(/^\./, "");
      const isSent = words !== undefined || ask === "needs";
      const isIt = (each) => rootName(each) === root && each.sent === isSent;
      const direction = contractsIn(contract).find((each) => rootsOf(each).some(isIt)) ?? contract;
      const type = rootsOf(direction).find(isIt)?.type;
      const { message, unknown } = type
        ? decodeMessage(isSent ? direction : hearing(direction), type, Buffer.from(hex, "hex"))
        : { message: {}, unknown: [] };
      if (!isSent) {
        expect(announcedIn(direction, root, message), name).toEqual(wanted.words);
        continue;
      }
      const isOutdated = Boolean(words && direction.oldest && isBelow(version, direction.oldest));
      expect(isOutdated, name).toBe(wanted?.reason === "outdated");
      if (isOutdated) continue;
      const { needs, uncovered } = evaluate(direction, root, message);
      const has = (word) => words?.includes(word) && !brokenIn(direction.words.get(word), version);
      expect(
        [needs.filter((word) => !has(word)), [...new Set([...uncovered, ...unknown])].sort()],
        name,
      ).toEqual([
        wanted?.missing ?? wanted?.needs ?? [],
        wanted?.reason === "uncovered" ? wanted.uses : [],
      ]);
    }
  });
});
