import { expect, test } from "vitest";
import { formatLock } from "../../src/contract/lock/writer.js";
import { fix } from "../../src/fix/fix.js";
import { folder } from "../support/folder.js";
import { filesOf, findingsBetween, project } from "../support/projects.js";

const PROTO =
  "enum Mode { NONE = 0; FAST = 1; } message In { bool deep = 1; } message Cmd { bool force = 1; Mode mode = 2; bytes raw = 3; }";
const protocol = (json) => ({ sends: ["Cmd"], embedded: { "Cmd.raw": "In" }, json });
const verdicts = (findings) =>
  findings.map(({ rule, message }) => `${rule}: ${message.split(/(?<=\.)\s/)[0]}`);
const rules = (findings) => findings.map(({ rule }) => rule).sort();

// biome-ignore format: one case a row
test.each([
  ["force", "hard", true, true, ["wire-changed"]],
  ["force = 1", 'hard = 1 [json_name = "force"]', true, true, ["wire-changed"]],
  ["force = 1", 'force = 1 [json_name = "f"]', true, true, ["wire-changed"]],
  ["force = 1", 'force = 1 [json_name = "force"]', true, true, []],
  ["force = 1", 'force = 1 [json_name = "f"]', false, false, ["exception"]],
  ["FAST", "QUICK", true, true, ["wire-changed"]],
  ["FAST = 1;", "option allow_alias = true; QUICK = 1; FAST = 1;", true, true, ["wire-changed"]],
  ["FAST = 1;", "option allow_alias = true; FAST = 1; QUICK = 1;", true, true, []],
  ["deep", "far", true, true, ["exception"]],
  ["force", "hard", false, true, ["wire-changed"]],
  ["force", "hard", true, false, ["exception", "wire-changed"]],
  ["force", "hard", false, false, ["exception"]],
])("%s to %s, with json %s and then %s", (from, to, was, is, expected) => {
  const before = project({ proto: PROTO, protocol: protocol(was) });
  const after = project({ proto: PROTO.replace(from, to), protocol: protocol(is) });
  expect(rules(findingsBetween(before, after))).toEqual(expected);
});

test("json holds for what agents send too", () => {
  const spec = (name) => ({
    proto: `${PROTO} message Up { bool ${name} = 1; }`,
    protocol: protocol(true),
    reverse: { sends: ["Up"] },
  });
  const [before, after] = [project(spec("a")).reverse, project(spec("b")).reverse];
  expect(verdicts(findingsBetween(before, after))).toEqual([
    "wire-changed: Up.b was released as a, and protocol.json makes that name part of the wire.",
  ]);
});

test("--fix follows a rename in the registry, and still fails", async () => {
  const spec = { proto: PROTO, protocol: protocol(true), words: { force: ["Cmd.force"] } };
  const lock = formatLock(project(spec).contract);
  const files = filesOf({ ...spec, proto: PROTO.replace("force", "hard") });
  const cwd = folder({ ...files, "capabilities.lock": lock, "old.lock": lock }).path;
  const result = await fix({ cwd, against: "old.lock" });
  expect([result.ok, rules(result.findings)]).toEqual([false, ["wire-changed"]]);
});
