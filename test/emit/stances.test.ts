import { join } from "node:path";
import { expect, test } from "vitest";
import { generate } from "../../src/api/index.js";
import { at, folder, ROOT } from "../support/folder.js";
import { filesOf } from "../support/projects.js";

test("the outputs show broken ranges and conditional words, whatever their texts hold", async () => {
  const repo = folder(
    filesOf({
      proto: "message Cmd { bool backup = 1; bool gpu = 2; }",
      words: {
        backup: { covers: ["Cmd.backup"], broken: { ">=1.7.0 <1.7.3 || 2.*": "It skips */ <b>." } },
        gpu: ["Cmd.gpu"],
      },
      agents: {
        agent: { announces: ["backup"], conditional: { gpu: "Only with a card */ in it." } },
        simulator: { announces: ["backup", "gpu"] },
      },
      outputs: {
        typescript: "words.ts",
        rust: "words.rs",
        markdown: "words.md",
        go: { path: "words.go", template: "go.hbs" },
      },
    }),
  );
  repo.write({ "go.hbs": at(ROOT).read("templates/examples/capabilities.go.hbs") });
  expect((await generate({ cwd: repo.path, against: "none" })).ok).toBe(true);

  const constants = await import(join(repo.path, "words.ts"));
  expect(constants).toMatchObject({ AGENT_WORDS: ["backup"], AGENT_CONDITIONAL_WORDS: ["gpu"] });
  expect(constants).not.toHaveProperty("SIMULATOR_CONDITIONAL_WORDS");
  repo.write({
    "main.rs": `mod words; use words::*;
      fn main() { print!("{AGENT_WORDS:?} {AGENT_CONDITIONAL_WORDS:?}"); }`,
  });
  repo.must("rustc", ["--edition", "2021", "-D", "warnings", "main.rs"]);
  expect(repo.must(join(repo.path, "main"), [])).toBe('["backup"] ["gpu"]');

  for (const file of ["words.ts", "words.rs", "words.md", "words.go"]) {
    expect(repo.read(file)).toMatch(/Broken in .*=1\.7\.0 .*1\.7\.3 .* It skips/);
    expect(repo.read(file)).toContain("Only with a card");
  }
  expect(repo.read("words.md")).toMatch(/`gpu` +\| conditional +\| announces/);
  expect(repo.read("words.go")).toContain("var AgentConditionalWords = []string{\n\tGpu,\n}");
});
