import { expect, test } from "vitest";
import { check, generate } from "../../src/api/index.js";
import { folder } from "../support/folder.js";

const registry = (outputs) => ({
  "capabilities.yaml": `format: 1\noutputs: { ${outputs} }\nwords: {}\n`,
});
const stale = async (at, options) =>
  (await check({ cwd: at.path, against: "none", ...options })).findings.map(
    ({ rule, file }) => `${rule} ${file}`,
  );
async function generated(at, outputs) {
  await generate({ cwd: at.write(registry(outputs)).path, against: "none" });
  return at;
}

test("a file that is no longer an output is stale until it is deleted, or listed again", async () => {
  const repo = await generated(folder().init(), "typescript: a.ts, markdown: a.md");
  repo.commit();
  await generated(repo, "typescript: b.ts");
  expect(await stale(repo)).toEqual(["stale a.md", "stale a.ts"]);
  repo.commit();
  repo.commit();
  expect(await stale(repo, { only: ["typescript"] })).toEqual(["stale a.md", "stale a.ts"]);
  repo.remove("a.ts");
  await generated(repo, "typescript: b.ts, markdown: a.md");
  expect(await stale(repo)).toEqual([]);
});

test("copies, a file without its mark, and another project's outputs are not", async () => {
  const repo = await generated(folder().init(), "typescript: a.ts, rust: a.rs, markdown: a.md");
  repo.write({ "dist/a.ts": repo.read("a.ts"), "fixtures/a.md": repo.read("a.md") }).commit();
  await generated(repo, "markdown: a.md");
  await generated(repo.sub("other"), "typescript: ../a.ts, markdown: b.md");
  repo.edit("a.rs", /.*@generated.*/, "").commit();
  expect([await stale(repo), await stale(repo.sub("other"))]).toEqual([[], []]);
});

test("the other repository is not told of it under --only", async () => {
  const agent = folder().init();
  const platform = agent.sub("platform").write(registry("")).init();
  (await generated(platform, "typescript: a.ts, rust: ../a.rs")).commit();
  await generated(platform, "rust: ../a.rs");
  const options = { registry: "platform/capabilities.yaml", only: ["rust"] };
  expect([await stale(agent, options), await stale(platform)]).toEqual([[], ["stale a.ts"]]);
});
