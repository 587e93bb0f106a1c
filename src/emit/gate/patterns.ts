// Lowers the tests of a string or a map's key. A few are a row of `if`s. Many become a trie: a
// `switch` on the first byte at which they differ, so that a string meets only those that it may match.

import { groupBy } from "../../base/collections.js";
import type { Glob } from "../../contract/use-kinds/kind.js";
import { and, bytes, choose, when } from "./build.js";
import type { Call, Expression, Statement, ValueMethod } from "./program.js";

type Matched = "value" | "key";

export interface PatternTest {
  /** What every match starts with. */
  start: string;
  test: Expression;
  body: Statement[];
  /** Whether the body sets a local, and so cannot move to a function of its own. */
  isLocal: boolean;
}

/** Gives a call of a new function that has this body. */
export type Extract = (body: Statement[]) => Statement;

const MAX_IN_A_ROW = 8;

/** JavaScript engines do not optimise a very long function. */
const MAX_IN_A_FUNCTION = 64;

/** Patterns that each start with the last would otherwise nest as deep as they are many. */
const MAX_NESTING = 12;

function call(on: Matched, method: ValueMethod, argument: Expression): Call {
  return { kind: "call", on, method, args: [argument] };
}

/** Each part is looked for once, from where the last one ended. */
export function globTest(on: Matched, [first = "", ...rest]: Glob): Expression {
  const last = rest.pop();
  if (last === undefined) return call(on, "is", bytes(first));
  return and(
    call(on, "begins", bytes(first)),
    ...rest.map((part) => call(on, "then_has", bytes(part))),
    last === "" || call(on, "then_ends_with", bytes(last)),
  );
}

export function matchPatterns(on: Matched, patterns: PatternTest[], extract: Extract): Statement[] {
  type Encoded = PatternTest & { bytes: Uint8Array };
  const inRow = (some: PatternTest[]): Statement[] =>
    some.flatMap(({ test, body }) => when(test, body));

  /** These patterns share their first `depth` bytes. */
  const trie = (some: Encoded[], depth: number, nesting: number): Statement[] => {
    if (some.length <= MAX_IN_A_ROW || nesting > MAX_NESTING) return inRow(some);
    const ended = some.filter((each) => each.bytes.length <= depth);
    const byByte = groupBy(
      some.filter((each) => each.bytes.length > depth),
      (each) => each.bytes[depth] ?? 0,
    );
    const [only, another] = byByte.values();
    if (!another) return [...inRow(ended), ...trie(only ?? [], depth + 1, nesting)];
    const cases = [...byByte]
      .sort(([a], [b]) => a - b)
      .map(([byte, alike]) => ({
        labels: [byte],
        comment: /[a-z\d]/i.exec(String.fromCharCode(byte))?.[0],
        body: trie(alike, depth + 1, nesting + 1),
      }));
    const body = [...inRow(ended), ...choose(call(on, "byte", depth), cases)];
    const isApart = some.length > MAX_IN_A_FUNCTION && !some.some(({ isLocal }) => isLocal);
    return isApart ? [extract(body)] : body;
  };
  const encoded = patterns.map((each) => ({
    ...each,
    bytes: new TextEncoder().encode(each.start),
  }));
  return trie(encoded, 0, 0);
}
