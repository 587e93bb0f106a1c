import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtContract, releasedAt } from "../../src/check/git/built.js";
import { openRepository } from "../../src/check/git/repository.js";
import { formatLock } from "../../src/contract/lock/writer.js";
import { load } from "../../src/load/project.js";
import { folder, tool } from "../support/folder.js";

const REGISTRY = "capabilities.yaml";
const proto = (body) => `syntax = "proto3";\n${body}\n`;
const PART = proto("message Part { bool force = 1; }");
const cmd = (from) => proto(`import "${from}"; message Cmd { Part part = 1; }`);
const PLAIN = { "cmd.proto": cmd("part.proto"), "part.proto": PART };
const word = (use, more) => ({ means: "It works.", why: "It would not.", covers: [use], ...more });
const registry = (protocol = {}, rest = {}) =>
  JSON.stringify({
    format: 1,
    protocol: { sends: ["Cmd"], ...protocol },
    words: { force: word("Part.force") },
    ...rest,
  });
const link = (repo, name, target) => symlinkSync(target, join(repo.path, name));

/** Commits the folder as v1. The functions take today's project as the folder then is. */
function release(repo, path = REGISTRY) {
  const commit = { id: repo.commit(), name: "v1" };
  const ask = (question, today, repository = openRepository(repo.path)) =>
    question(repository, load(today, { cwd: repo.path }), commit, path);
  return {
    built: (today = path, repository) => ask(builtContract, today, repository),
    released: (today = path) => ask(releasedAt, today),
  };
}

/** Leaves nothing of the release in the working tree. */
function startAfresh(repo) {
  for (const name of readdirSync(repo.path)) if (name !== ".git") repo.remove(name);
  repo.write({ [REGISTRY]: "format: 1\n" });
}

describe("a commit gives the contract of its checkout", () => {
  test.each([
    ["the registry's folder", { ...PLAIN, ".hidden/a.proto": "?", "node_modules/a.proto": "?" }],
    [
      "include folders, of which the first hides a file",
      { "a/cmd.proto": cmd("é/p.proto"), "a/é/p.proto": PART, "b/é/p.proto": "?" },
      { protocol: { include: ["a", "b"] } },
    ],
    [
      "prefix=folder and files",
      { "a/cmd.proto": cmd("x/y/p.proto"), "a/unread.proto": "?", "b/p.proto": PART },
      { protocol: { include: ["a", "x/y=b"], files: ["a/cmd.proto"] } },
    ],
    [
      "a buf workspace above a subfolder",
      {
        "buf.yaml": "version: v2\nmodules: [{ path: app/proto }, { path: shared }]",
        "app/proto/cmd.proto": cmd("part.proto"),
        "app/other/unbuilt.proto": "?",
        "shared/part.proto": PART,
      },
      { path: `app/${REGISTRY}` },
    ],
    [
      "a descriptor set",
      PLAIN,
      {
        protocol: { descriptors: "set.binpb" },
        prepare: (repo) => repo.must(tool("buf"), ["build", "-o", "set.binpb"]),
      },
    ],
    [
      "links to files and folders",
      { "real/deep/keep": "", "real/cmd.txt": cmd("lib/part.proto"), "lib/part.proto": PART },
      {
        protocol: { include: ["protos"] },
        prepare(repo) {
          link(repo, "protos", "real/deep");
          link(repo, "real/deep/cmd.proto", "../cmd.txt");
          link(repo, "real/deep/lib", "../../lib/");
        },
      },
    ],
    [
      "an extension in a linked folder, among links that loop, repeat or lead nowhere",
      {
        "protos/a/cmd.proto":
          "message Cmd { optional Part part = 1; } message Part { extensions 1; }",
        "lib/more.proto": 'import "a/cmd.proto"; extend Part { optional bool force = 1; }',
        "cache/broken.proto": "?",
      },
      {
        protocol: { include: ["protos"] },
        prepare(repo) {
          link(repo, "protos/lib", "../lib");
          link(repo, "protos/lib-again", "../lib");
          link(repo, "protos/alias", "a");
          link(repo, "protos/up", "..");
          link(repo, "protos/loop", "loop");
          link(repo, "protos/outside", "../../absent");
          link(repo, "protos/bazel-out", "../cache");
          link(repo, "lib/back", "../protos");
          link(repo, "lib/self", ".");
        },
      },
    ],
    [
      "a file that is listed through a link, and imported from another root",
      { "a/cmd.proto": cmd("part.proto"), "b/part.proto": PART },
      { protocol: { include: ["a", "b"] }, prepare: (repo) => link(repo, "a/b", "../b") },
    ],
    [
      "reverse, examples and gone",
      { ...PLAIN, "report.proto": proto("message Report { bool full = 1; }") },
      {
        rest: {
          gone: { v0: "Nobody runs it." },
          words: { force: word("Part.force", { examples: [{ send: { part: { force: true } } }] }) },
          reverse: { sends: ["Report"], words: { full: word("Report.full") } },
        },
      },
    ],
    ["CRLF and a BOM", { ...PLAIN, "part.proto": `\ufeff${PART.replaceAll("\n", "\r\n")}` }],
  ])("with %s", (_, files, { protocol, rest, prepare, path = REGISTRY } = {}) => {
    const repo = folder({ ...files, [path]: registry(protocol, rest) }).init();
    prepare?.(repo);
    const lock = formatLock(load(path, { cwd: repo.path }).contract);
    expect(lock).toContain("force");
    const { built } = release(repo, path);
    expect(formatLock(built())).toBe(lock);
    startAfresh(repo);
    expect(formatLock(built(REGISTRY))).toBe(lock);
  });

  test("whatever its outputs are", () => {
    const outputs = { own: { path: "a", template: "absent.hbs" }, rust: [1] };
    const repo = folder({ ...PLAIN, [REGISTRY]: registry({}, { outputs }) }).init();
    const { built } = release(repo);
    repo.write({ [REGISTRY]: registry(), "new.proto": proto("message New {}") });
    expect(formatLock(built())).toBe(formatLock(load(REGISTRY, { cwd: repo.path }).contract));
  });

  test("with one process, where the files are today's", () => {
    const files = { "p/cmd.proto": cmd("a/part.proto"), "p/a/part.proto": PART, "else/b/c": "" };
    const repo = folder({ ...files, [REGISTRY]: registry({ include: ["p"] }) }).init();
    const { built } = release(repo);
    const repository = openRepository(repo.path);
    const { bytes, lines } = repository.git;
    const calls = [];
    const noted = (run) => (args, options) => calls.push(args[0]) && run(args, options);
    built(REGISTRY, { ...repository, git: { bytes: noted(bytes), lines: noted(lines) } });
    expect(calls).toEqual(["cat-file"]);
  });
});

describe("a commit gives no contract", () => {
  const notHeld = (start) => `v1:${start}, so git does not hold what was built.`;
  const submodule = (repo) => repo.sub("sub").write({ "a.proto": "" }).init().commit();
  test.each([
    [{ include: [".", "../else"] }, notHeld("../else: This leads out of the repository")],
    [
      { include: [".", "out"] },
      notHeld("out: This leads out of the repository"),
      (repo) => link(repo, "out", ".."),
    ],
    [
      { include: [".", "loop"] },
      notHeld("loop: This is a loop of links"),
      (repo) => link(repo, "loop", "loop"),
    ],
    [{ include: [".", "node_modules/a"] }, notHeld("node_modules/a: This is in node_modules")],
    [
      { include: ["sub", "."], files: ["cmd.proto"] },
      notHeld("sub: This is a submodule"),
      submodule,
    ],
    [{}, notHeld("sub: This is a submodule"), submodule],
    [{ descriptors: "set.binpb" }, /^v1:capabilities.yaml:1:\d+: There is no file set.binpb/],
  ])("with %j", (protocol, message, prepare) => {
    const repo = folder({ ...PLAIN, [REGISTRY]: registry(protocol) }).init();
    prepare?.(repo);
    const { built } = release(repo);
    startAfresh(repo);
    expect(built).toThrow(message);
  });

  test.each([
    ["made.proto", (repo) => repo.write({ "made.proto": "" })],
    ["made", (repo) => link(repo, "made", folder({ "a.proto": "" }).path)],
  ])("where git ignores %s, which today's project reads", (name, prepare) => {
    const repo = folder({ ...PLAIN, "b.proto": 'import "made/a.proto";', ".gitignore": "made*" });
    prepare(repo.write({ [REGISTRY]: registry() }).init());
    expect(release(repo).built).toThrow(notHeld(`${name}: This is ignored`));
  });

  test("and names its own file and line", () => {
    const files = { "cmd.proto": proto("message Cmd { Part part = 1; }"), [REGISTRY]: registry() };
    const repo = folder(files).init();
    const { built } = release(repo);
    startAfresh(repo);
    expect(built).toThrow(/^v1:cmd.proto:2:\d+: /);
  });
});

test.each([
  ["format: 1\nreleased: today-*\n", { tags: ["today-*"] }],
  ["format: 1\nreleased: v*\nprotocol: { include: [absent] }\nwords: 3", { tags: ["v*"] }],
  ["format: 1", { history: true }],
  ["format: 1\nreleased: { brunch: main }", undefined],
  ["format: [", undefined],
  [undefined, undefined],
])("the `released` of %j", (text, expected) => {
  const repo = folder(text === undefined ? {} : { "old/a.yaml": text }).init();
  const { released } = release(repo, "old/a.yaml");
  repo.write({ [REGISTRY]: "format: 1\nreleased: today-*\n" });
  expect(released(REGISTRY)).toEqual(expected);
});
