// Strings for each way in which some globs can match together. For "a*" and "*b", there are four
// ways: a string matches neither, only the first, only the second, or both, as "ab" does.

import { ensure } from "../../base/collections.js";
import type { Glob } from "../use-kinds/kind.js";
import { UNSPELLED } from "../use-kinds/pattern.js";

const STAR = Symbol("*");

/**
 * Matches several globs at once, a character at a time. The globs are laid end to end in `row`,
 * each closed by `undefined`. A state is the places in the row that the text so far can have
 * reached:
 *
 *   row      a  *  end  *  b  end       for "a*" and "*b"
 *   place    0  1  2    3  4  5
 *
 * The start is [0, 3, 4]. After "a" it is [1, 2, 3, 4], and place 2 says that "a*" matches.
 */
function reader(globs: Glob[]) {
  const row = globs.flatMap((glob) => [
    ...glob.flatMap((part, index): (string | typeof STAR)[] =>
      index > 0 ? [STAR, ...part] : [...part],
    ),
    undefined,
  ]);
  const withSkips = (places: number[]): number[] =>
    [
      ...new Set(places.flatMap((place) => (row[place] === STAR ? [place, place + 1] : [place]))),
    ].sort((a, b) => a - b);
  return {
    start: withSkips([...row.keys()].filter((place) => row[place - 1] === undefined)),
    awaited: (places: number[]): string[] =>
      places.map((place) => row[place]).filter((each) => typeof each === "string"),
    after: (places: number[], character: string): number[] =>
      withSkips(
        places.flatMap((place) =>
          row[place] === STAR ? place : row[place] === character ? place + 1 : [],
        ),
      ),
    matched: (places: number[]): number[] => places.filter((place) => row[place] === undefined),
  };
}

/**
 * For each combination of the `exact` globs that a string can match, the strings that match the
 * fewest of the `avoided` globs.
 *
 * Only the exact globs suggest characters to try. With "*a*" exact and "*b*" avoided, it tries "a"
 * and never "ab". So avoided globs cost little, while each exact glob that starts with a star can
 * double the states. Past `maxStates`, the result is `undefined`.
 *
 * The empty string is always a sample, and never replaces another, because a field with implicit
 * presence cannot be set to it.
 */
export function globSamples(
  exact: Glob[],
  avoided: Glob[],
  maxStates: number,
): string[] | undefined {
  const [ofExact, ofAvoided] = [reader(exact), reader(avoided)];
  const states = [{ text: "", places: ofExact.start, others: ofAvoided.start }];
  const seen = new Map<string, number[][]>();
  const samples = new Map([["start", ""]]);
  for (const state of states) {
    for (const character of new Set([UNSPELLED, ...ofExact.awaited(state.places)])) {
      const places = ofExact.after(state.places, character);
      const others = ofAvoided.after(state.others, character);
      // Skip this string if an earlier one reached the same places in the exact globs, and no other
      // places in the avoided ones. Whatever is appended, the earlier one is as good a sample.
      const earlier = ensure(seen, places.join(), () => []);
      const underWay = new Set(others);
      if (earlier.some((each) => each.every((place) => underWay.has(place)))) continue;
      earlier.push(others);
      const text = state.text + character;
      if (states.push({ text, places, others }) > maxStates) return undefined;
      ensure(samples, `${ofExact.matched(places)} ${ofAvoided.matched(others)}`, () => text);
    }
  }
  return [...samples.values()];
}
