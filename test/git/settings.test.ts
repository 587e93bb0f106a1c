// No setting of a user's git changes a verdict.
import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { EXAMPLE_PROTO, example, folder, releasedExample } from "../support/folder.js";

const REGISTRY = "capabilities.yaml";

const home = folder({ ignore: "*.proto\n" });
home.write({
  config: `
[log]
  follow = true
  showRoot = false
  showSignature = true
  decorate = full
  diffMerges = first-parent
[format]
  pretty = fuller
[diff]
  renames = copies
  relative = true
  noprefix = true
  orderFile = absent
  external = false
[status]
  branch = true
  short = true
  showStash = true
  showUntrackedFiles = no
[tag]
  sort = -creatordate
[versionsort]
  suffix = ""
  suffix = -rc
[color]
  ui = always
[column]
  ui = always
[grep]
  patternType = fixed
  lineNumber = true
[i18n]
  logOutputEncoding = UTF-16
[core]
  abbrev = 4
  quotepath = true
  warnAmbiguousRefs = false
  useReplaceRefs = true
  excludesFile = ${JSON.stringify(`${home.path}/ignore`)}
`,
});
const env = { GIT_CONFIG_GLOBAL: `${home.path}/config` };

function widen(project) {
  return project.edit(REGISTRY, "with: [start, stop]", "with: [start, stop, get_hardware]");
}

/** What `check` prints, which must be the same under the settings above. */
function verdict(project, ...args) {
  const plain = project.capword("check", ...args);
  expect(project.capwordWith({ env }, "check", ...args)).toEqual(plain);
  return plain.out + plain.err;
}

test("a registry that moved keeps the lock of the first commit", () => {
  const repo = releasedExample("é old");
  repo.git("switch", "-qc", "move");
  repo.git("mv", "é old", "new");
  expect(verdict(widen(repo.sub("new")))).toMatch(/error\[widened\].*Compared with main/s);
});

describe("at HEAD's own tag", () => {
  const tagged = () => {
    const repo = releasedExample().edit(REGISTRY, "format: 1", "format: 1\nreleased: v*");
    for (const name of ["v1.10.0", "v1.10.0-rc.2", "v1.10.0-rc.10", "v1.9.0"])
      repo.git("tag", name);
    repo.commit();
    repo.commit();
    repo.git("tag", "v2.0.0");
    return repo;
  };

  test("the tags keep their order, and a file's mode is no edit", () => {
    const repo = tagged();
    chmodSync(`${repo.path}/${REGISTRY}`, 0o755);
    expect(verdict(repo)).toContain("Compared with v1.10.0 ");
    repo.git("tag", "-d", "v1.10.0");
    expect(verdict(repo)).toContain("Compared with v1.10.0-rc.10 ");
  });

  test("a new proto is an edit", () => {
    const repo = tagged().write({ "proto/new.proto": 'syntax = "proto3";' });
    expect(verdict(repo)).toContain("Compared with v2.0.0 ");
  });

  test("an edit counts under core.ignoreStat", () => {
    const repo = tagged();
    repo.git("config", "core.ignoreStat", "true");
    repo.remove("proto");
    repo.git("checkout", "proto");
    expect(verdict(repo)).toContain("Compared with v1.10.0 ");
    repo.edit(EXAMPLE_PROTO, "// What", "// All");
    expect(repo.git("status", "--short")).toBe("");
    expect(verdict(repo)).toContain("Compared with v2.0.0 ");
  });
});

test("neither a replace ref nor a graft changes what was released", () => {
  const repo = releasedExample();
  repo.git("switch", "-qc", "feature");
  widen(repo).generate("--against", "none");
  const head = repo.commit();
  repo.git("replace", "main:capabilities.lock", "HEAD:capabilities.lock");
  repo.write({ ".git/info/grafts": `${head}\n` });
  expect(verdict(repo)).toContain("error[widened]");
});

test.each(["--no-sparse-index", "--sparse-index"])(
  "a sibling that a sparse checkout hides keeps its own lock (%s)",
  (index) => {
    const repo = releasedExample("first");
    repo.git("sparse-checkout", "set", "--cone", index, "second");
    expect(repo.has("first")).toBe(false);
    const second = widen(example(repo.sub("second")));
    second.generate();
    expect(verdict(second)).toMatch(/^No errors.*first adoption/);
  },
);

test("safe.directory is honoured", () => {
  const repo = releasedExample();
  const check = (config) => {
    const GIT_CONFIG_GLOBAL = `${folder({ config }).path}/config`;
    const env = { GIT_CONFIG_GLOBAL, GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };
    return repo.capwordWith({ env }, "check");
  };
  expect(check("")).toMatchObject({ code: 2, err: expect.stringContaining("safe.directory") });
  expect(check("[safe]\ndirectory = *\n").code).toBe(0);
});
