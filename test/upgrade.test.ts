// Follows the changelog in projects that the two releases called 0.1.0 wrote: fa61d17 wrote
// upgrade/format-1, and 193046a wrote upgrade/format-2. Never generate those files again.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { version } from "../package.json";
import { blocks, page } from "./support/docs.js";
import { BIN, folder, ROOT } from "./support/folder.js";

const REGISTRY = "capabilities.yaml";
const LOCK = "capabilities.lock";

/** Commits the fixture's `tag`, which has the word `force`, or its `main`, which adds `pause`. */
function commitOld(repo, format, state, edit = (text) => text) {
  cpSync(join(ROOT, `test/upgrade/format-${format}`, state), repo.path, { recursive: true });
  for (const name of [REGISTRY, LOCK]) repo.write({ [name]: edit(repo.read(name)) });
  return repo.commit();
}

function cloneWithoutTags(origin) {
  const clone = folder();
  clone.git("clone", "-q", "--no-tags", origin.path, ".");
  return clone;
}

const lockOf = (repo) => JSON.parse(repo.read(LOCK));

/** Runs the changelog's commands. They may change the lock only by its format and by `added`. */
function upgrade(repo, format, added = {}) {
  const before = lockOf(repo);
  expect(before.format).toBe(format);
  // Step 1, but for the install itself, which cli/install.test.ts runs.
  repo.git("checkout", "-q", "-b", `upgrade-${repo.git("branch", "--show-current")}`);
  repo.commit("Install capword");
  const npx = `npx() { shift; "${process.execPath}" "${BIN}" "$@"; }`;
  repo.must("sh", ["-ec", [npx, ...blocks("CHANGELOG.md", "sh")].join("\n")]);
  expect(lockOf(repo)).toEqual({ ...before, format: 3, ...added });
  expect(repo.git("status", "--porcelain")).toBe("");
}

function check(repo) {
  const { code, out } = repo.capword("check", "--format", "json");
  const { against, findings } = JSON.parse(out);
  const errors = findings.filter(({ severity }) => severity === "error");
  return { code, against, errors: errors.map(({ rule, word }) => [rule, word]) };
}

function checkWidened(repo) {
  const result = check(repo.edit(REGISTRY, "[stop]", "[stop, restart]"));
  repo.git("checkout", REGISTRY);
  return result;
}

const PASSES = { code: 0, errors: [] };
const FAILS = { code: 1, errors: [["widened", "force"]] };

test("the changelog is about this version", () => {
  expect(page("CHANGELOG.md")).toContain(`\n## ${version}\n`);
  expect(page("CHANGELOG.md")).toContain(`./capword-${version}.tgz`);
});

test.each([1, 2])("format %i upgrades on two branches, and is held to its old tag", (format) => {
  const origin = folder().init();
  commitOld(origin, format, "tag");
  origin.git("tag", "v1.0.0");
  origin.git("branch", "maintained");
  commitOld(origin, format, "main");
  const against = `v1.0.0 (${origin.git("rev-parse", "--short=7", "v1.0.0")})`;

  const repo = cloneWithoutTags(origin);
  upgrade(repo, format);
  expect(check(repo)).toEqual({ ...PASSES, against });
  expect(checkWidened(repo)).toEqual({ ...FAILS, against });
  repo.git("checkout", "-q", "main");
  repo.git("merge", "-q", "upgrade-main");
  repo.git("tag", "v1.1.0");
  expect(check(repo)).toMatchObject(PASSES);

  // The maintained branch now meets an old lock and a new one among the tags.
  repo.git("checkout", "-q", "maintained");
  upgrade(repo, format);
  expect(check(repo)).toEqual({ ...PASSES, against: `${against} and 1 other release` });
  expect(checkWidened(repo)).toMatchObject(FAILS);
});

/** A project that releases from main, where a draft of `pause` once landed by rebase. */
function withDraft(format) {
  const origin = folder().init();
  const untagged = (text) => text.replace(/^released: .*\n/m, "");
  const draft = commitOld(origin, format, "main", (text) =>
    untagged(text).replace("pauses a guest", "may pause"),
  );
  commitOld(origin, format, "main", untagged);
  return { origin, draft: draft.slice(0, 7) };
}

test("an old draft on the branch is excused by the gone entry that its error offers", () => {
  const { origin, draft } = withDraft(1);
  const repo = cloneWithoutTags(origin);
  const { code, out } = repo.capword("generate");
  expect(code).toBe(1);
  const gone = /`(gone: .*?)`/.exec(out)[1].replace("…", "A draft.");
  repo.write({ [REGISTRY]: `${repo.read(REGISTRY)}${gone}\n` });
  upgrade(repo, 1, { gone: [{ release: draft, why: "A draft." }] });
  expect(checkWidened(repo)).toMatchObject(FAILS);
});

test("an old draft does not count if the changelog's setting was merged first", () => {
  const { origin } = withDraft(2);
  const [, setting] = /`(released: .*?)`/.exec(page("CHANGELOG.md"));
  origin.write({ [REGISTRY]: `${origin.read(REGISTRY)}${setting}\n` }).commit();
  const repo = cloneWithoutTags(origin);
  upgrade(repo, 2);
  expect(checkWidened(repo)).toMatchObject(FAILS);
});
