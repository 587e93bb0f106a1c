// The `broken` and `conditional` lines of the gate's data, for src/gate/rust/caveats.rs.
import { type Fact, found, withKey } from "../../../gate/runtime/facts.js";
import { longSlice, option, slice, str, struct } from "./statics.js";

export function caveatsOf(words: Fact[], key: "broken" | "conditional"): string {
  const span = ({ terms: [from, , below] }: Fact): string =>
    `(${str(found(from))}, ${option(below && str(below))})`;
  return longSlice(
    words.flatMap((word) =>
      withKey(word.under, key).map(({ terms, under }) =>
        struct("CaveatNode", {
          word: str(found(word.terms[0])),
          why: str(terms.join(" ")),
          spans: slice(under.map(span)),
        }),
      ),
    ),
  );
}
