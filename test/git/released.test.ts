// What counts as released, in real repositories.
import { chmodSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { BIN, EXAMPLE_PROTO, example, folder, releasedExample } from "../support/folder.js";

const REGISTRY = "capabilities.yaml";

function widen(project) {
  return project.edit(REGISTRY, "with: [start, stop]", "with: [start, stop, get_hardware]");
}

/** Widens a word, and forces the lock to agree. */
function widenWithLock(project) {
  widen(project).generate("--against", "none");
}

function addWord(project, name, means = "It is new.") {
  project
    .edit(
      REGISTRY,
      "words:\n",
      `words:\n  ${name}: { means: ${means}, why: It was not there., covers: [] }\n`,
    )
    .edit(REGISTRY, /announces: \[/g, `announces: [${name}, `)
    .generate();
}

function clone(repo, ...options) {
  const target = folder();
  target.git("clone", "-q", ...options, pathToFileURL(repo.path).href, ".");
  return target;
}

function expectCheck(result, code, pattern) {
  expect(result.out + result.err).toMatch(pattern);
  expect(result.code).toBe(code);
}

describe("first adoption", () => {
  test("with no commits", () => {
    const repo = example().init();
    repo.generate();
    expectCheck(widen(repo).capword("generate"), 0, /no commits/);
  });

  test("in the first pull request, whose words stay free", () => {
    const repo = folder({ "README.md": "" }).init();
    repo.commit();
    repo.git("switch", "-qc", "adopt");
    example(repo).generate();
    repo.commit();
    widen(repo).generate();
    expectCheck(repo.capword("check"), 0, /main \(\w{7}\), which never had a lock/);
  });

  test("of a second project in a monorepo", () => {
    const repo = releasedExample("first");
    const second = widen(example(repo.sub("second")));
    expectCheck(second.capword("generate"), 0, /first adoption/);
  });

  test.each(["check", "generate"])("is never what a missing ref means to %s", (command) => {
    expectCheck(
      releasedExample().capword(command, "--against", "mian"),
      2,
      /no such git ref.*Did you mean main/,
    );
    expectCheck(example().init().capword(command, "--against", "v1"), 2, /no such git ref/);
    expectCheck(
      releasedExample().edit(REGISTRY, "format: 1", "format: 1\nreleased: mian").capword(command),
      2,
      /yaml:\d+:1: There is no branch mian/,
    );
  });
});

describe("branches", () => {
  test("a pull request gains nothing by regenerating or deleting the lock", () => {
    const repo = releasedExample();
    repo.git("switch", "-qc", "feature");
    widenWithLock(repo);
    repo.commit();
    expectCheck(repo.capword("check"), 1, /error\[widened\].*Compared with main/s);
    repo.remove("capabilities.lock");
    expectCheck(repo.capword("generate"), 1, /Nothing was written/);
    expect(repo.has("capabilities.lock")).toBe(false);
  });

  test("a widening that was merged leaves main red, even once the lock is deleted", () => {
    const repo = widen(releasedExample());
    repo.commit();
    expectCheck(repo.capword("check"), 1, /widened/);
    repo.remove("capabilities.lock");
    repo.commit();
    repo.commit();
    expectCheck(repo.capword("check"), 1, /widened/);
  });

  test("a branch behind main is compared with its merge base", () => {
    const repo = releasedExample();
    const base = repo.git("rev-parse", "--short=7", "HEAD");
    repo.git("branch", "feature");
    addWord(repo, "later");
    repo.commit();
    repo.git("switch", "-q", "feature");
    expectCheck(repo.capword("check"), 0, `Compared with main (${base})`);
    expectCheck(repo.capword("check", "--against", "main"), 0, base);
    expectCheck(repo.capword("check", "--against", "main~0"), 1, /removed/);
  });

  test("a detached CI checkout uses the target that the CI names", () => {
    const repo = releasedExample();
    repo.git("switch", "-qc", "release");
    addWord(repo, "later");
    repo.commit();
    repo.git("switch", "-q", "main");
    const ci = clone(repo);
    ci.git("switch", "-q", "--detach", "origin/release");
    ci.git("branch", "-D", "main");
    ci.edit(REGISTRY, "It is new.", "It is more.").generate();
    expectCheck(ci.capword("check"), 0, /origin\/HEAD/);
    for (const name of ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"]) {
      expectCheck(
        ci.capwordWith({ env: { [name]: "release" } }, "check"),
        1,
        /redefined.*origin\/release/s,
      );
    }
    expectCheck(
      ci.capwordWith({ env: { GITHUB_BASE_REF: "absent" } }, "check"),
      2,
      /git fetch origin absent/,
    );
    expectCheck(
      ci.edit(REGISTRY, "format: 1", "format: 1\nreleased: release").capword("check"),
      1,
      /redefined/,
    );
  });

  test("a branch cannot name its own commit as released", () => {
    expectCheck(
      releasedExample().edit(REGISTRY, "format: 1", "format: 1\nreleased: HEAD").capword("check"),
      2,
      /There is no branch HEAD/,
    );
  });

  test("with no main, HEAD is released", () => {
    const repo = releasedExample();
    repo.git("branch", "-m", "trunk");
    expectCheck(widen(repo).capword("check"), 1, /Compared with HEAD/);
  });

  test("mid-merge, both sides are released and the lock's conflict is mended by generating", () => {
    const repo = releasedExample();
    repo.git("switch", "-qc", "feature");
    addWord(repo, "ours");
    repo.commit();
    repo.git("switch", "-q", "main");
    addWord(repo, "other");
    repo.commit();
    repo.git("switch", "-q", "feature");
    expect(repo.run("git", ["merge", "main"]).code).toBe(1);
    expect(repo.read("capabilities.lock")).toContain("<<<<<<<");
    expectCheck(repo.capword("check"), 2, /capabilities.yaml:\d+: This is a merge conflict marker/);
    repo.git("checkout", "--ours", REGISTRY);
    expectCheck(repo.capword("check"), 1, /other is released, and is/);
    addWord(repo, "other");
    expect(repo.read("capabilities.lock")).not.toContain("<<<<<<<");
    expectCheck(repo.capword("check"), 0, /No errors/);
  });
});

describe("a shallow clone", () => {
  const BASE_ALONE = "format: 1\nreleased: { branch: main, history: false }";
  const shallow = (commits = 2, start = "format: 1 ") => {
    const repo = releasedExample().edit(REGISTRY, "format: 1", start);
    repo.commit();
    repo.git("switch", "-qc", "feature");
    for (let count = 0; count < commits; count++) repo.commit();
    repo.git("switch", "-q", "main");
    return clone(repo, "--depth=1", "--branch=feature");
  };

  test("fails check with a fix that works, and lets generate use the lock on disk", () => {
    const ci = shallow();
    const { code, err } = ci.capword("check");
    expect(code).toBe(2);
    expect(err).toContain("fetch-depth: 0");
    expectCheck(ci.capword("generate"), 0, /the lock on disk/);
    expectCheck(widen(ci).capword("generate"), 1, /widened/);
    ci.must("sh", ["-c", /`(git fetch [^`]+)`/.exec(err)[1]]);
    expectCheck(ci.capword("check"), 1, /widened.*origin\/main/s);
  });

  test("is enough without history, where HEAD names the branch's tip as its parent", () => {
    const ci = shallow(1, BASE_ALONE);
    ci.git("fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main");
    expectCheck(ci.capword("check"), 0, /No errors. Compared with origin\/main/);
    expectCheck(widen(ci).capword("check"), 1, /widened.*origin\/main/s);
  });

  test("fails check when it has the branch but not the merge base, or no tags", () => {
    const ci = shallow(2, BASE_ALONE);
    ci.git("fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main");
    expectCheck(ci.capword("check"), 2, /merge base.*shallow/);
    expectCheck(
      ci.edit(REGISTRY, BASE_ALONE, "format: 1\nreleased: v*").capword("check"),
      2,
      /a tag v\*.*shallow/,
    );
  });
});

describe.each([
  ["annotated", ["-am", "Release"]],
  ["lightweight", []],
])("%s tags", (_, options) => {
  const tagged = () => {
    const repo = releasedExample().edit(REGISTRY, "format: 1", "format: 1\nreleased: agent-v*");
    const tag = (name) => {
      repo.commit();
      repo.git("tag", ...options, name);
    };
    return { repo, tag };
  };

  test("every tag is released, and a word merged since is free", () => {
    const { repo, tag } = tagged();
    expectCheck(repo.capword("check"), 0, /Compared with main .*no tag agent-v/);
    for (const name of ["agent-v1.10.0", "agent-v1.10.0-rc.1", "agent-v1.9.0", "other-v9"])
      tag(name);
    repo.git("switch", "-qc", "aside");
    tag("agent-v2.0.0");
    repo.git("switch", "-q", "main");
    addWord(repo, "monday");
    repo.commit();
    repo.edit(REGISTRY, "It is new.", "It is mended.").generate();
    expectCheck(
      repo.capword("check"),
      0,
      /Compared with agent-v1\.9\.0 \(\w+\) and 3 other releases/,
    );
  });

  test("HEAD's own tag counts once the registry or a proto differs from it", () => {
    const { repo, tag } = tagged();
    tag("agent-v1.0.0");
    addWord(repo, "monday");
    tag("agent-v1.1.0");
    expectCheck(repo.write({ "notes.txt": "" }).capword("check"), 0, /agent-v1\.0\.0/);
    expectCheck(
      repo.edit(EXAMPLE_PROTO, "// What", "// All").capword("check"),
      0,
      /agent-v1\.1\.0/,
    );
    repo.git("checkout", "proto");
    expectCheck(repo.edit(REGISTRY, "It is new.", "It is more.").capword("check"), 1, /redefined/);
  });
});

describe("layouts", () => {
  test("a subfolder of a monorepo, from any folder below it", () => {
    const repo = releasedExample("services/agent é");
    const project = repo.sub("services/agent é");
    expect(project.read("generated/capabilities.ts")).toContain(
      "`services/agent é/generated/capabilities.rs`",
    );
    widenWithLock(project);
    expectCheck(project.sub("proto").capword("check"), 1, "error[widened] ../capabilities.yaml:");
    expectCheck(
      repo.capword("check", "--registry", "services/agent é/capabilities.yaml"),
      1,
      /widened/,
    );
  });

  test("a registry that moved keeps its released lock", () => {
    const repo = releasedExample("old");
    repo.git("switch", "-qc", "move");
    repo.git("mv", "old", "new");
    expectCheck(repo.sub("new").capword("generate"), 0, /Compared with main \(\w+\);/);
    widenWithLock(repo.sub("new"));
    repo.commit();
    expectCheck(repo.sub("new").capword("check"), 1, /widened/);
  });

  test("a worktree", () => {
    const [repo, tree] = [releasedExample(), folder()];
    repo.git("worktree", "add", "-qb", "feature", tree.path);
    widenWithLock(tree);
    expectCheck(tree.capword("check"), 1, /widened/);
  });

  test("a hook of a worktree, which points GIT_DIR elsewhere", () => {
    const [repo, tree] = [releasedExample("agent"), folder()];
    repo.write({
      ".git/hooks/pre-commit": `#!/bin/sh\ncd agent && "${process.execPath}" "${BIN}" check\n`,
    });
    chmodSync(`${repo.path}/.git/hooks/pre-commit`, 0o755);
    repo.git("worktree", "add", "-qb", "feature", tree.path);
    expectCheck(
      tree.run("git", ["commit", "--allow-empty", "-m", "Nothing"]),
      0,
      /Compared with main \(\w+\);/,
    );
    widenWithLock(tree.sub("agent"));
    expectCheck(tree.run("git", ["commit", "-am", "Widen"]), 1, /widened/);
  });

  test("outside git, the lock on disk is released, and --against may name another", () => {
    const project = example();
    project.generate();
    project.write({ "old.lock": project.read("capabilities.lock") });
    expectCheck(widen(project).capword("generate"), 1, /the lock on disk/);
    project.generate("--against", "none");
    expectCheck(project.capword("check", "--against", "old.lock"), 1, /Compared with old.lock/);
    expectCheck(project.capword("check", "--against", "main"), 2, /not a git repository/);
  });

  test("a repository without a git program is not taken for no repository", () => {
    expectCheck(
      releasedExample().capwordWith({ env: { PATH: "" } }, "check"),
      2,
      /Cannot read the released lock/,
    );
  });

  test("a ref or pattern that starts with - is no option", () => {
    const repo = releasedExample();
    expectCheck(repo.capword("check", "--against=--output=made"), 2, /no such git ref/);
    expectCheck(
      repo.edit(REGISTRY, "format: 1", "format: 1\nreleased: --delete*").capword("check"),
      0,
      /Compared with main/,
    );
    expect(repo.has("made")).toBe(false);
  });
});
