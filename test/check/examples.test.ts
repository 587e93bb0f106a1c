// Makes each rule's example in a real repository, and runs the command that applies the rule.
import { cpSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { check } from "../../src/check/check.js";
import { generate } from "../../src/check/generate.js";
import { EXAMPLE_PROJECT } from "../../src/check/rules/example-project.js";
import { drift } from "../../src/drift/drift.js";
import { RULES_BY_COMMAND } from "../../src/explain/all-rules.js";
import { EXAMPLE_BUILD } from "../../src/verify/rules/example-build.js";
import { verify } from "../../src/verify/verify.js";
import { folder } from "../support/folder.js";

const COMMANDS = {
  check: async (cwd) => (await check({ cwd })).findings,
  drift: async (cwd) => (await drift(["fleet.csv"], { cwd })).report.findings,
  async verify(cwd, rule = "diverged") {
    const baseline = ["diverged", "crashed"].includes(rule)
      ? `node "${withBuild.path}/agent.mjs"`
      : undefined;
    return (await verify({ cwd, run: "node agent.mjs", baseline })).report.findings;
  },
};

const plain = folder(EXAMPLE_PROJECT).init();
const withBuild = folder(EXAMPLE_BUILD).init();
beforeAll(async () => {
  for (const released of [plain, withBuild]) {
    await generate({ cwd: released.path });
    released.commit();
    released.git("switch", "-q", "-c", "work");
  }
});

function apply(edits, repo) {
  for (const [file, diff] of Object.entries(edits)) {
    const without = (sign) =>
      diff
        .split("\n")
        .slice(1)
        .filter((line) => line[0] !== sign)
        .map((line) => `${line.slice(1)}\n`)
        .join("");
    repo.edit(file, without("+"), without("-"));
  }
}

describe.each(Object.entries(RULES_BY_COMMAND))("%s", (command, rules) => {
  const released = command === "verify" ? withBuild : plain;

  test("finds nothing before any example's change", async () => {
    expect(await COMMANDS[command](released.path)).toEqual([]);
  });

  test.each(rules)("$id", async ({ id, severity, example }) => {
    const repo = folder();
    cpSync(released.path, repo.path, { recursive: true });
    if (example.tag) repo.git("tag", example.tag);
    for (const edits of example.commits ?? []) {
      apply(edits, repo);
      await generate({ cwd: repo.path });
      repo.commit();
    }
    if (example.onMain) {
      repo.git("switch", "-q", "main");
      apply(example.onMain, repo);
      await generate({ cwd: repo.path });
      repo.commit();
      repo.git("switch", "-q", "work");
    }
    apply(example.edits, repo);
    if (id !== "stale") await generate({ cwd: repo.path });
    const findings = await COMMANDS[command](repo.path, id);
    expect(findings.filter(({ rule }) => rule !== id && !example.also?.includes(rule))).toEqual([]);
    expect(
      findings.map((each) => [each.severity, each.what.replace(/\([\da-f]{7,}\)/, "(…)")]),
    ).toContainEqual([severity, example.finds]);
  });
});

test("explain shows a rule's example", () => {
  expect(folder().capword("explain", "fleet-behind").out).toContain(`
Example: An agent from before the word is still running.

In \`fleet.csv\`:

     id,version,words
    +attic,1.3.0,

\`capword drift\` reports:

    note[fleet-behind] lxc is lacked by 1 agent on 1.3.0, such as attic.
`);
});
