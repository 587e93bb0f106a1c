// Strings for each way in which some globs can match together.

import { ensure } from "../../base/collections.js";
import type { Glob } from "../use-kinds/kind.js";
import { UNSPELLED } from "../use-kinds/pattern.js";

const STAR = Symbol("*");

/** Reads some globs at once. Their characters stand in one row, and a state is places in that row. */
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
 * For each set of the `exact` globs that a string can match, the strings that match the fewest of
 * those `avoided`. Each exact glob that starts with a star can double the states, and an avoided one
 * costs little: beside `*a*`, nothing tries "ab" for the sake of `*b*`.
 *
 * The empty string is always a sample, and never stands for another. Gives nothing past `maxStates`.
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
      // A string that got as far, with less of the avoided globs under way, does all that this can.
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
