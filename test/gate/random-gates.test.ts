// Many compiled gates against the reference.
import { isDeepStrictEqual } from "node:util";
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { contractsIn } from "../../src/contract/contract.js";
import { announcedIn, evaluate } from "../../src/contract/semantics/evaluate.js";
import { damaged, diceOf, randomGate } from "./random-gates.js";
import { gateOf } from "./typescript-gate.js";

const FIRST = Number(process.env.CAPWORD_SEED ?? 0);
const SEEDS = Array.from({ length: 24 }, (_, at) => FIRST + at);

test.each(SEEDS)("seed %i", (seed) => {
  const { contract, sample } = randomGate(seed);
  const { createPeer, wordsOf } = gateOf(contract);
  const words = contractsIn(contract).flatMap((each) => [...each.words.keys()]);
  const [oldest, newest] = [[], words].map((words) => createPeer({ version: "1", words }));
  const d = diceOf(seed);
  for (let run = 0; run < 150; run++) {
    const { direction, root, isSent, message, bytes } = sample();
    // Bad bytes come first, since they must leave nothing behind.
    const bad = damaged(d, bytes);
    if (isSent && !newest.refusal(root, bad))
      protobuf.Reader.create(Buffer.concat([bad, Buffer.of(12)])).skipType(3, 0, 1);

    const {
      reason = "missing",
      missing = [],
      uses,
    } = (isSent && oldest.refusal(root, bytes)) || {};
    const got = isSent
      ? { needs: missing, uncovered: reason === "missing" ? [] : reason === "uncovered" && uses }
      : wordsOf(root, bytes);
    const wanted = isSent
      ? evaluate(direction, root, message)
      : contractsIn(contract)
          .flatMap((each) => announcedIn(each, root, message))
          .sort();
    // `expect` costs more than all the rest, so it only shows a difference.
    if (!isDeepStrictEqual(got, wanted))
      expect(got, `${root} ${Buffer.from(bytes).toString("hex")}`).toEqual(wanted);
  }
});
