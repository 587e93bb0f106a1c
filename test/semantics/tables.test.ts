// The tables of `explain`, `diff` and the reference must say what `evaluate` says.
import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluate } from "../../src/api/index.js";
import { verdictChanges } from "../../src/check/compare/verdict-changes.js";
import { matrixOf } from "../../src/contract/semantics/matrix.js";
import { describeNeed } from "../../src/contract/semantics/needs.js";
import { only, project } from "../support/projects.js";

const proto = `enum Mode { M0 = 0; M1 = 1; M2 = 2; }
  message Cmd { bool f = 1; Mode mode = 2; oneof o { bool a = 3; bool b = 4; bool c = 5; }
    oneof p { bool x = 6; bool y = 7; } }`;
const F = { kind: "field", type: "t.Cmd", field: 1 };
const FIELDS = {
  a: { 3: true },
  b: { 4: true },
  c: { 5: true },
  x: { 6: true },
  y: { 7: true },
  "Cmd.mode = M0": {},
  "Cmd.mode = M1": { 2: 1 },
  "Cmd.mode = M2": { 2: 2 },
};
const DECISIONS = [
  ["a", "b", "c"],
  ["x", "y"],
  ["Cmd.mode = M1", "Cmd.mode = M2"],
];

const rowsOf = ({ contract }) =>
  matrixOf(contract, F).rows.map(({ command, cells }) => [command, describeNeed(cells[0])]);

function verdictOn({ contract }, fields) {
  const { needs, uncovered } = evaluate(contract, "t.Cmd", Object.assign({ 1: true }, ...fields));
  return describeNeed({ words: needs, uncovered: uncovered.length > 0 });
}

test("a command that has a list of its own gets a row for each case", () => {
  const words = { f: [only("Cmd.f", "a", "b")], b: [only("Cmd.b", "Cmd.mode = M1")] };
  expect(rowsOf(project({ proto, words }))).toEqual([
    ["a", "f"],
    ["b and Cmd.mode = M1", "b, f"],
    ["b otherwise", "refused"],
    ["c", "refused"],
  ]);
});

const someOf = (decision) => fc.subarray(decision, { minLength: 1 });

/** Words on the flag, all of one decision, and words on commands, with lists of any other. */
const registry = (flagDecision) =>
  fc
    .tuple(
      fc.array(someOf(flagDecision), { minLength: 1, maxLength: 2 }),
      fc.array(
        fc.constantFrom(...DECISIONS.flat()).chain((command) => {
          const others = DECISIONS.filter((each) => !each.includes(command));
          return fc.tuple(fc.constant(command), fc.constantFrom(...others).chain(someOf));
        }),
        { maxLength: 4 },
      ),
    )
    .map(([flags, commands]) => {
      const entries = [
        ...flags.map((list) => only("Cmd.f", ...list)),
        ...commands.map(([use, list]) => only(use.replace(/^(?=.$)/, "Cmd."), ...list)),
      ];
      return project({
        proto,
        words: Object.fromEntries(entries.map((each, n) => [`w${n}`, [each]])),
      });
    });

test("each row is the verdict on the message that picks just its commands", () => {
  const seen = { rows: 0, joined: 0, changes: 0 };
  const pair = fc
    .constantFrom(...DECISIONS)
    .chain((each) => fc.tuple(registry(each), registry(each)));
  fc.assert(
    fc.property(pair, ([before, after]) => {
      for (const [row, need] of rowsOf(after)) {
        const commands = row.replace(" otherwise", "").split(" and ");
        expect(need, row).toBe(
          verdictOn(
            after,
            commands.map((each) => FIELDS[each]),
          ),
        );
        seen.rows++;
        if (commands.length > 1) seen.joined++;
      }
      for (const change of verdictChanges(before.contract, after.contract)) {
        if (change.use.field !== 1) continue;
        const fields = change.situation.commands.map(({ field, value = true }) => ({
          [field]: value,
        }));
        expect(describeNeed(change.before)).toBe(verdictOn(before, fields));
        expect(describeNeed(change.after)).toBe(verdictOn(after, fields));
        seen.changes++;
      }
    }),
    { seed: Number(process.env.CAPWORD_SEED ?? 1), numRuns: 60, endOnFailure: true },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(30);
});
