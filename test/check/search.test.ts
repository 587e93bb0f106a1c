// Messages that the search must not find, because no sender could make them or nobody sends them.
import { expect, test } from "vitest";
import { compare } from "../../src/check/compare/comparison.js";
import { ANY_MESSAGE, LET_THROUGH } from "../../src/check/compare/search.js";
import { findingsBetween, only, project } from "../support/projects.js";

function searchIn(spec, type) {
  const { contract } = project(spec);
  const { pairs, search } = compare(contract, contract);
  const pair = pairs.find(({ after }) => after.name === type);
  return (filter, ...uses) =>
    search(filter, {
      pair,
      clauses: uses.map((use) => [{ side: "after", holds: true, use: { type, ...use } }]),
    });
}

test("no message has two arms of a oneof, or two values of a singular field", () => {
  const proto = `enum Mode { NONE = 0; FAST = 1; SLOW = 2; }
    message Cmd { oneof o { bool start = 1; bool stop = 2; } Mode mode = 3; repeated Mode modes = 4; }`;
  const finds = searchIn({ proto }, "t.Cmd");
  const set = (field) => ({ kind: "field", field });
  const is = (field, value) => ({ kind: "value", field, value });
  expect(finds(ANY_MESSAGE, set(1), set(2))).toBe(false);
  expect(finds(ANY_MESSAGE, set(1), set(3))).toBe(true);
  expect(finds(ANY_MESSAGE, is(3, 1), is(3, 2))).toBe(false);
  expect(finds(ANY_MESSAGE, is(4, 1), is(4, 2))).toBe(true);
});

test("a reply is found only by a filter that admits received messages", () => {
  const finds = searchIn(
    { proto: "message Cmd {} message Reply {}", protocol: { sends: ["Cmd"], receives: ["Reply"] } },
    "t.Reply",
  );
  expect(finds(LET_THROUGH)).toBe(false);
  expect(finds(ANY_MESSAGE)).toBe(true);
});

test("a field that is sent only behind a word widens it, although a reply has it with no word", () => {
  const side = (fields) =>
    project({
      proto: `message Opts { ${fields} } message Cmd { Opts run = 1; } message Reply { Opts ran = 1; }`,
      protocol: { sends: ["Cmd"], receives: ["Reply"] },
      words: { run: ["Cmd.run"] },
    });
  expect(findingsBetween(side(""), side("bool force = 1;"))).toMatchObject([
    { rule: "widened", word: "run", use: "t.Opts.force" },
  ]);
});

test("a provisional word's edit may let through what its list refused", () => {
  const side = (...commands) =>
    project({
      proto: "message Cmd { oneof o { bool start = 1; bool stop = 2; } bool force = 3; }",
      words: { force: { provisional: true, covers: [only("Cmd.force", ...commands)] } },
    });
  const findings = findingsBetween(side("start"), side("start", "stop"));
  expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(["note exception"]);
});
