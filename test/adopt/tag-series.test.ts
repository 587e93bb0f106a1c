import { expect, test } from "vitest";
import { parse } from "yaml";
import { folder } from "../support/folder.js";
import { hasTerminal, onTerminal } from "../support/terminal.js";

/** Each tag's commit adds one field. */
function tagged(...tags) {
  const repo = folder().init();
  const release = (count) => {
    const fields = Array.from({ length: count }, (_, at) => `bool f${at + 1} = ${at + 1};`);
    return repo
      .write({ "a.proto": `syntax = "proto3"; message Cmd { ${fields.join(" ")} }` })
      .commit();
  };
  release(0);
  for (const [index, tag] of tags.entries()) repo.git("tag", tag, release(index + 1));
  return repo;
}

const SEVERAL = ["agent-macros-v1.0", "agent-v3.0", "agent-macros-v1.1"];
const releasedIn = (repo) => parse(repo.read("capabilities.yaml")).released;

test.each([
  [[], "main"],
  [["v1.0", "v1.1", "wip"], "v*"],
  [SEVERAL, ["agent-macros-v*", "agent-v*"]],
])("with no terminal, init takes %j for %j", (tags, released) => {
  const repo = tagged(...tags);
  expect(repo.capword("init", "--sends", "Cmd").code).toBe(0);
  expect(releasedIn(repo)).toEqual(released);
  repo.generate();
});

test.skipIf(!hasTerminal()).each([
  [["3", "agent", "2"], "agent-v*"],
  [[""], ["agent-macros-v*", "agent-v*"]],
])("on a terminal, init asks which series count: %j", (answers, released) => {
  const repo = tagged(...SEVERAL);
  const { code, out } = onTerminal(repo, ["init", "--sends", "Cmd"], answers);
  expect({ code, out }).toEqual({ code: 0, out: expect.stringContaining("2. agent-v* (1 tag)") });
  expect(releasedIn(repo)).toEqual(released);
});

test("audit replays every series in the order of their commits, and each by its versions", () => {
  const repo = tagged(...SEVERAL);
  repo.git("switch", "-q", "--detach", "agent-macros-v1.0");
  repo.git("tag", "agent-v2.9", repo.commit());
  repo.git("switch", "-q", "main");
  const { releases } = JSON.parse(repo.capword("audit", "--sends", "Cmd", "--format=json").out);
  expect(releases.map(({ tag, findings }) => [tag, findings.map(({ use }) => use)])).toEqual([
    ["agent-macros-v1.0", []],
    ["agent-v2.9", []],
    ["agent-v3.0", ["Cmd.f2"]],
    ["agent-macros-v1.1", ["Cmd.f3"]],
  ]);
});
