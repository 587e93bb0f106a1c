// Names the imported words in Go.
import { constantIn, goName, wordsConstant } from "../../contract/twins.js";
import { GO_GATE_NAMES, isConstantName } from "../../load/registry/constants.js";
import type { ImportedWord } from "./imports.js";

/**
 * A bit keeps its enum's capitals, as in `AcceptsOpAMPSettings`. A name that is taken gets a
 * number: the gate has `Peer`, and `v1.2` and `v12` are both `V12`.
 */
export function withGoNames(words: ImportedWord[]): ImportedWord[] {
  const taken = new Set([...GO_GATE_NAMES, wordsConstant("go"), wordsConstant("go", true)]);
  return words.map((word) => {
    const ofBit = goName(word.bit ?? "");
    const first = isConstantName(ofBit, "go") ? ofBit : constantIn(word, "go");
    let go = first;
    for (let count = 2; taken.has(go); count++) go = `${first}${count}`;
    taken.add(go);
    return { ...word, constant: { ...word.constant, go } };
  });
}
