// One string for each way in which some globs can match together.
import type { Glob } from "../model/use-kinds/kind.js";
import { UNSPELLED } from "../model/use-kinds/pattern.js";

const STAR = Symbol("*");

/** Each glob that starts with a star can double the states. */
const MAX_STATES = 30_000;

/**
 * Reads all the globs at once, a character at a time, and keeps the shortest string that ends in
 * each set of matches. The empty string is always a sample, and never stands for another. Gives
 * nothing where there are too many states.
 */
export function globSamples(globs: Glob[]): string[] | undefined {
  // Every glob's characters in one row, each followed by `undefined`. A state is places in that row.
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
  const starts = [...row.keys()].filter((place) => row[place - 1] === undefined);
  const states = new Map([["start", { text: "", places: withSkips(starts) }]]);
  const samples = new Map([["start", ""]]);
  for (const { text, places } of states.values()) {
    const awaited = places.map((place) => row[place]).filter((each) => typeof each === "string");
    for (const character of new Set([UNSPELLED, ...awaited])) {
      const next = withSkips(
        places.flatMap((place) =>
          row[place] === STAR ? place : row[place] === character ? place + 1 : [],
        ),
      );
      if (states.has(next.join())) continue;
      if (states.set(next.join(), { text: text + character, places: next }).size > MAX_STATES)
        return undefined;
      const matched = next.filter((place) => row[place] === undefined).join();
      if (!samples.has(matched)) samples.set(matched, text + character);
    }
  }
  return [...samples.values()];
}
