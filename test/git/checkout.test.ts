// A checkout that lacks releases is exit 2, and the command in its message mends it.
import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { folder } from "../support/folder.js";

const REGISTRY = "capabilities.yaml";
const PROTO = `syntax = "proto3"; message Cmd { string guest = 1; }`;
const CI = { env: { CI: "true" } };

/** Writes a registry with these words and meanings, and forces the lock to agree. */
function write(project, released, words) {
  const entries = Object.entries(words).map(([name, means]) => [
    name,
    { means, why: "New.", covers: [] },
  ]);
  const registry = {
    format: 1,
    released,
    protocol: { include: ["."], sends: ["Cmd"] },
    outputs: { typescript: "words.ts" },
    words: Object.fromEntries(entries),
  };
  project.write({ "a.proto": PROTO, [REGISTRY]: JSON.stringify(registry) });
  project.generate("--against", "none");
  return project;
}

//   v1.0 ── main      gives `force` another meaning
//      └─── v1.0.1    shipped `force`
function withHotfix(released = "v*") {
  const repo = folder().init();
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("tag", "v1.0", write(repo, released, { lxc: "One." }).commit());
  repo.git("switch", "-qc", "hotfix");
  write(repo, released, { lxc: "One.", force: "Theirs." }).commit();
  repo.git("tag", "-am", "Release", "v1.0.1");
  repo.git("switch", "-q", "main");
  write(repo, released, { lxc: "One.", force: "Ours." }).commit();
  return repo;
}

/** trunk is the default branch, and feature gives its word another meaning. */
function withFeature(released) {
  const repo = folder().init();
  write(repo, released, { lxc: "One." }).commit();
  repo.git("branch", "-m", "trunk");
  repo.git("switch", "-qc", "feature");
  write(repo, released, { lxc: "Two." }).commit();
  repo.git("switch", "-q", "trunk");
  return repo;
}

const urlOf = (repo) => pathToFileURL(repo.path).href;

function clone(repo, ...options) {
  const parent = folder();
  parent.git("clone", "-q", ...options, urlOf(repo), "clone");
  return parent.sub("clone");
}

/** As a CI runner makes a checkout. */
function fetched(repo, branch, ...refspecs) {
  const runner = folder().init();
  runner.git("remote", "add", "origin", urlOf(repo));
  runner.git("fetch", "-q", "--no-tags", "origin", ...refspecs);
  runner.git("checkout", "-q", "--detach", `origin/${branch}`);
  return runner;
}

function offline(remote, run) {
  renameSync(remote.path, `${remote.path}-away`);
  try {
    return run();
  } finally {
    renameSync(`${remote.path}-away`, remote.path);
  }
}

/** Returns the command that the message gives. */
function refused(project, message, options = {}) {
  const { code, err } = project.capwordWith(options, "check");
  expect({ code, err }).toEqual({ code: 2, err: expect.stringMatching(message) });
  expect(project.capwordWith(options, "generate")).toMatchObject({ code: 0 });
  return /`(git [^`]+)`/.exec(err)[1];
}

function expectError(project, rule, options = {}, ...args) {
  expect(project.capwordWith(options, "check", ...args)).toMatchObject({
    code: 1,
    out: expect.stringContaining(`error[${rule}]`),
  });
}

const expectGreen = (project, options = {}) =>
  expect(project.capwordWith(options, "check")).toMatchObject({ code: 0, err: "" });

describe("a clone that lacks tags", () => {
  test.each([
    ["--single-branch", /lacks the tag v1.0.1,/],
    ["--no-tags", /lacks the tags v1.0 and v1.0.1,/],
    ["--no-tags --origin=upstream", /lacks the tags v1.0 and v1.0.1,/],
  ])("%s", (flags, message) => {
    const repo = withHotfix();
    const project = clone(repo, ...flags.split(" "));
    const mend = refused(project, message);
    expect(offline(repo, () => refused(project, /cannot be asked/))).toBe(mend);
    project.must("sh", ["-c", mend]);
    offline(repo, () => expectError(project, "collision"));
  });

  test("asks the remote with git's and ssh's prompts turned off", () => {
    const project = clone(withHotfix(), "--single-branch");
    const report = 'echo "[$GIT_TERMINAL_PROMPT,$GIT_ASKPASS,$SSH_ASKPASS_REQUIRE]" >&2; false';
    project.git("config", "remote.origin.uploadpack", report);
    refused(project, /cannot be asked.*\[0,,force\]/s, { env: { GIT_ASKPASS: "dialog" } });
  });

  test("goes on where the remote has no other release", () => {
    expectGreen(clone(withHotfix(["v*", "!v*.*.1"]), "--single-branch"));
  });

  test("in CI, where a runner fetched one branch, or no tags", () => {
    const repo = withHotfix();
    for (const refspecs of [["main", "tag", "v1.0"], []]) {
      const runner = fetched(repo, "main", ...refspecs);
      runner.must("sh", ["-c", refused(runner, /lacks the tag.*v1.0.1,/, CI)]);
      offline(repo, () => expectError(runner, "collision", CI));
    }
  });
});

describe("a clone that lacks the target branch", () => {
  test.each([
    [undefined, "origin"],
    [undefined, "upstream"],
    ["trunk", "origin"],
  ])("released: %s, from %s", (released, remote) => {
    const repo = withFeature(released);
    const project = clone(repo, "--single-branch", "--branch=feature", `--origin=${remote}`);
    project.must("sh", ["-c", refused(project, /lacks the branch trunk,/)]);
    offline(repo, () => expectError(project, "redefined"));
  });

  test("in CI, where a runner fetched another", () => {
    const runner = fetched(withFeature(), "feature", "feature");
    runner.must("sh", ["-c", refused(runner, /lacks the branch trunk,/, CI)]);
    expectError(runner, "redefined", CI);
  });
});

test("a checkout that looks whole needs no remote, even before the first tag", () => {
  for (const released of [undefined, "trunk", "v*"]) {
    const repo = withFeature(released);
    const plain = clone(repo);
    const actions = fetched(
      repo,
      "trunk",
      "+refs/heads/*:refs/remotes/origin/*",
      "+refs/tags/*:refs/tags/*",
    );
    const oneBranch = released !== "v*" && clone(repo, "--single-branch");
    offline(repo, () => {
      expectGreen(plain);
      expectGreen(actions, { env: { CI: "true", GITHUB_ACTIONS: "true" } });
      if (oneBranch) expectGreen(oneBranch);
    });
  }
});

describe("a lock that git cannot read", () => {
  test.each(["blob:none", "tree:0"])("--filter=%s, with its remote away", (filter) => {
    const repo = withHotfix();
    const project = clone(repo, `--filter=${filter}`);
    project.must("sh", ["-c", offline(repo, () => refused(project, /partial clone/))]);
    offline(repo, () => expectError(project, "collision"));
  });

  test.each([
    ["a lost lock", "v1.0.1:capabilities.lock", undefined],
    ["a corrupt lock", "v1.0.1:capabilities.lock", "junk"],
    ["a lost tree", "v1.0.1^{tree}", undefined],
  ])("%s", (_, name, text) => {
    const project = folder().sub("clone");
    // A copy keeps each object in a file of its own.
    folder().git("clone", "-q", "--no-hardlinks", withHotfix().path, project.path);
    const file = `.git/objects/${project.git("rev-parse", name).replace(/^../, "$&/")}`;
    project.remove(file);
    if (text) project.write({ [file]: text });
    project.must("sh", ["-c", refused(project, /lost or damaged an object/)]);
    expectError(project.sub("../new-clone"), "collision");
  });
});

test("with no .git, where the registry has released or CI is set", () => {
  const repo = withHotfix();
  const archive = write(folder(), "v*", { lxc: "One." });
  const mend = refused(archive, /There is no .git.*`--against capabilities.lock`/);
  expect(archive.capword("check", "--against", "capabilities.lock").code).toBe(0);
  const elsewhere = folder();
  elsewhere.must("sh", ["-c", `${mend.replace("<url>", urlOf(repo))} .`]);
  expectError(elsewhere, "collision");

  write(archive, undefined, { lxc: "One." });
  refused(archive, /There is no .git/, CI);
  expectGreen(archive);
  expectGreen(archive, { env: { CI: "false" } });
});

describe("a first adoption is not assumed", () => {
  function releasedIn(name, released = "v*") {
    const repo = folder().init();
    mkdirSync(repo.sub(name).path);
    write(repo.sub(name), released, { lxc: "One." });
    repo.git("tag", "v1.0", repo.commit());
    return repo;
  }

  test.each([
    ["a comment", (old) => old.write({ [REGISTRY]: "# lxc has moved to ../new.\n" })],
    ["a registry with no words", (old) => write(old, "v*", {})],
    ["another project", (old) => write(old, "v*", { other: "Other." })],
  ])("where the registry moved, and left %s behind", (_, leave) => {
    const repo = releasedIn("old");
    leave(repo.sub("old"));
    const moved = write(repo.sub("new"), "v*", { lxc: "Two." });
    expectError(moved, "redefined");
    write(moved, "v*", { lxc: "One.", force: "New." });
    repo.git("tag", "v1.1", repo.commit());
    repo.git("tag", "v1.2", repo.commit());
    repo.commit();
    expectGreen(moved);
  });

  test("but a neighbour that keeps its words is another project", () => {
    expectGreen(write(releasedIn("old").sub("new"), "v*", { lxc: "Two." }));
  });

  test("where git has the folder in another letter case", () => {
    const repo = releasedIn("agent");
    renameSync(repo.sub("agent").path, repo.sub("Agent").path);
    // Both spellings then lead to the folder, as on macOS.
    if (!repo.has("agent")) symlinkSync("Agent", repo.sub("agent").path);
    // With neither a word nor a root in common, only the path can tell.
    write(repo.sub("Agent"), "v*", {})
      .edit(REGISTRY, "Cmd", "Order")
      .edit("a.proto", "Cmd", "Order");
    expectError(repo, "removed", {}, "--registry", "Agent");
  });
});
