// Follows the tutorial from its own text, with the package as users get it.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { applyDiff, fenced } from "./support/docs.js";
import { folder } from "./support/folder.js";
import { hasProgram } from "./support/needs.js";
import { pack } from "./support/pack.js";

/** A user who has no name, and whose other settings would each spoil a step that relied on them. */
const GITCONFIG = `
[init]
  defaultBranch = trunk
[user]
  useConfigOnly = true
[commit]
  gpgSign = true
[core]
  autocrlf = true
[color]
  ui = always
[status]
  showUntrackedFiles = no
`;

/** Matches the lines that the page shows, in order, where a line of `…` stands for any others. */
function excerpt(text) {
  const parts = text.trimEnd().split("\n…\n");
  const literals = parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}`, "ms");
}

test.skipIf(!hasProgram("cargo"))("the tutorial goes from nothing to a refused command", () => {
  const [repo, packed] = [folder(), folder()];
  const tarball = pack(packed);
  cpSync(join(packed.path, tarball), join(repo.path, tarball));
  const env = {
    GIT_CONFIG_GLOBAL: `${folder({ gitconfig: GITCONFIG }).path}/gitconfig`,
    GIT_AUTHOR_NAME: undefined,
    GIT_AUTHOR_EMAIL: undefined,
    GIT_COMMITTER_NAME: undefined,
    GIT_COMMITTER_EMAIL: undefined,
    NODE_EXTRA_CA_CERTS: process.env.CAPWORD_CA_CERTS,
    npm_config_prefer_offline: "true",
  };
  const paste = (text) => ({ text, ...repo.run("sh", ["-ec", `exec 2>&1\n${text}`], { env }) });

  const steps = [];
  for (const { language, text } of fenced("docs/tutorial.md")) {
    expect(["sh", "text", "diff"]).toContain(language);
    if (language === "sh") steps.push(paste(text));
    if (language === "text") expect(steps.at(-1).out).toMatch(excerpt(text));
    if (language === "diff") applyDiff(repo, text, ["capabilities.yaml", "proto/fleet.proto"]);
  }
  expect(steps.filter(({ code }) => code !== 0)).toEqual([
    { text: "npx capword check\n", code: 1, out: expect.stringContaining("widened"), err: "" },
  ]);
  expect(repo.read(".github/workflows/capword.yml")).toContain("npx capword check");

  // The outputs were fresh all along, so only this shows that each build writes them.
  for (const [output, build] of [
    ["generated/gate.ts", "npm run prebuild"],
    ["agent/src/generated/capabilities.rs", "touch capabilities.yaml && cd agent && cargo build"],
  ]) {
    const before = repo.read(output);
    repo.remove(output);
    expect(paste(build)).toMatchObject({ code: 0, out: expect.not.stringContaining("warning") });
    expect(repo.read(output)).toBe(before);
  }
});
