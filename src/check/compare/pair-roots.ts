// Which root of one contract is which of the other.
// In: the roots that travel one way, on each side. Out: their pairs.

import { groupBy, known } from "../../base/collections.js";
import type { Root } from "../../contract/reach.js";
import { type Field, inRanges, lastName, type Types } from "../../contract/types.js";

type Sides = Record<"before" | "after", Types>;

/** Methods pair by path. Messages pair by full name, by last name, by shape, or as the one left. */
export function pairRoots(sides: Sides, before: Root[], after: Root[]): [Root, Root][] {
  const paired: [Root, Root][] = [];
  const left = { before: new Set(before), after: new Set(after) };
  const pair = (was: Root, is: Root): void => {
    paired.push([was, is]);
    left.before.delete(was);
    left.after.delete(is);
  };
  const pairBy = (key: (root: Root) => string): void => {
    const keyOf = (root: Root): string => root.method ?? key(root);
    const others = groupBy(left.after, keyOf);
    for (const [name, [was, secondWas]] of groupBy(left.before, keyOf)) {
      const [is, secondIs] = others.get(name) ?? [];
      if (was && is && !secondWas && !secondIs) pair(was, is);
    }
  };
  pairBy((root) => root.type);
  pairBy((root) => lastName(root.type));

  const messages = (roots: Set<Root>): Root[] => [...roots].filter((root) => !root.method);
  const added = messages(left.after);
  const fits = messages(left.before).flatMap((was) =>
    added
      .map((is) => ({ was, is, score: likeness(sides, was.type, is.type) }))
      .filter(({ score }) => score > 0),
  );
  // The best fits go first. A root with two that are equally good takes neither, nor a worse one.
  const tied = new Set<Root>();
  for (const [, equals] of [...groupBy(fits, ({ score }) => score)].sort(([a], [b]) => b - a)) {
    const open = equals.filter(({ was, is }) => left.before.has(was) && left.after.has(is));
    const seen = new Set<Root>();
    for (const root of open.flatMap(({ was, is }) => [was, is]))
      (seen.has(root) ? tied : seen).add(root);
    for (const { was, is } of open) {
      if (tied.has(was) || tied.has(is)) tied.add(was).add(is);
      else pair(was, is);
    }
  }
  pairBy(() => "");
  return paired;
}

/** How much of the released message is in the next. It is 0 unless each field is kept or reserved. */
export function likeness({ before, after }: Sides, from: string, to: string): number {
  const { fields, reserved } = known(after.messages, to);
  let score = 0;
  for (const [number, was] of known(before.messages, from).fields) {
    const is = fields.get(number);
    if (is ? wireShape(was) !== wireShape(is) : !inRanges(reserved, number)) return 0;
    if (is)
      score += 1 + Number(was.name === is.name) + Number(lastName(was.type) === lastName(is.type));
  }
  return score;
}

function wireShape({ label, key, kind, type }: Field): string {
  return `${label} ${key} ${kind === "scalar" ? type : kind}`;
}
