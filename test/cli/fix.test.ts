import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folder } from "../support/folder.js";

const REGISTRY = "capabilities.yaml";
const PROTO = `syntax = "proto3";
package p;
message Cmd {
  oneof what { Start start = 1; Stop stop = 2; }
  Kind kind = 3;
  bool dry_run = 4;
  bool quiet = 5;
  bytes blob = 6;
  string spare = 7;
}
message Start { int32 delay = 1; }
message Stop { string signal = 1; }
message Inner { bool deep = 1; }
message Hello { uint32 caps = 1; string build = 2; }
message Event { bool urgent = 1; }
enum Kind { KIND_VM = 0; KIND_LXC = 1; }
enum Cap { CAP_NONE = 0; CAP_LXC = 1; }
`;
const TEXT = `format: 1
protocol:
  sends: [Cmd] # the root
  receives: [p.Hello]
  embedded: { Cmd.blob: Inner }
  bits: { Hello.caps: Cap }
words:
  lxc:
    means: It runs containers.
    why: It did not.
    announced: Hello.caps & CAP_LXC
    covers:
      - { use: 'Cmd.kind  =  KIND_LXC',   with: &arms [start, Cmd.stop] }
    examples:
      - root: Cmd
        send: { kind: KIND_LXC, start: { delay: 1 } }
        expect: { build: x }
  dry:
    means: It pretends.
    why: It did not.
    covers:
      - use: "Cmd.dry_run" # a flag
        with: *arms
        when: [not quiet]
harmless:
  - { use: Inner.deep, why: Nothing reads it. }
verify:
  ignore: [Hello.build]
  examples:
    - steps:
        - { root: Cmd, send: { start: { delay: 2 } }, expect: { build: y } }
        - { send: { start: {} }, effects: [started] }
reverse:
  sends: [Event]
  words:
    hurry: { means: It hurries., why: It did not., covers: [Event.urgent] }
`;

function released(registry = TEXT) {
  const repo = folder({ "a.proto": PROTO, [REGISTRY]: registry }).init();
  repo.generate();
  repo.commit();
  return repo;
}
const renamed = (text, names) => text.replace(/\w+/g, (name) => names[name] ?? name);

test("it follows renames wherever the registry has them, and keeps every other byte", () => {
  const names = {
    ...{ Cmd: "Order", Start: "Begin", Hello: "Greeting", Inner: "Core", Event: "Notice" },
    ...{ start: "begin", dry_run: "pretend", quiet: "silent", delay: "wait", build: "version" },
    ...{ Kind: "Sort", KIND_LXC: "SORT_LXC", Cap: "Ability", CAP_LXC: "HAS_LXC" },
  };
  const encoded = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const repo = released(encoded(TEXT)).write({ "a.proto": renamed(PROTO, names) });
  expect(repo.capword("generate").err).toContain("`capword check --fix`");
  const { code, out, err } = repo.capword("check", "--fix");
  expect([code, err]).toEqual([0, ""]);
  expect(out).toContain("capabilities.yaml:22: Cmd.dry_run is now Order.pretend.\n");
  expect(out).toContain("Wrote capabilities.yaml and capabilities.lock.");
  expect(readFileSync(`${repo.path}/${REGISTRY}`)).toEqual(encoded(renamed(TEXT, names)));
  expect(repo.capword("check", "--fix").out).toContain("Everything is up to date.");
});

test("it reserves numbers, and keeps its fixes although a new field still needs a word", () => {
  const repo = released()
    .edit("a.proto", "string spare = 7;", "bool fresh = 8;")
    .edit("a.proto", "urgent", "pressing");
  const { code, out } = repo.capword("check", "--fix", "--format", "json");
  const errors = JSON.parse(out).findings.filter(({ severity }) => severity === "error");
  expect([code, errors.map(({ rule }) => rule)]).toEqual([1, ["undeclared"]]);
  expect(repo.read("a.proto")).toContain("reserved 7;");
  expect(repo.read(REGISTRY)).toBe(TEXT.replace("urgent", "pressing"));
  expect(repo.git("diff", "--name-only")).toBe(`a.proto\n${REGISTRY}`);
});

test.each([
  ["two fields swap names", renamed(PROTO, { dry_run: "quiet", quiet: "dry_run" }), TEXT, 1],
  ["a number holds another scalar", PROTO.replace("bool dry_run", "string note"), TEXT, 2],
  ["a number holds another message", PROTO.replace("Stop stop", "Start again"), TEXT, 2],
])("it writes nothing where %s", (_, proto, registry, code) => {
  const repo = released().write({ "a.proto": proto, [REGISTRY]: registry });
  const before = repo.git("diff");
  expect(repo.capword("check", "--fix").code).toBe(code);
  expect(repo.git("diff")).toBe(before);
});

test("beside a widened word it follows a rename, and leaves the lock and the error", () => {
  const widened = TEXT.replace("        with: *arms\n", "");
  const repo = released()
    .write({ [REGISTRY]: widened })
    .edit("a.proto", "urgent", "pressing");
  const { code, out } = repo.capword("check", "--fix");
  expect([code, out]).toEqual([1, expect.stringContaining("widened")]);
  expect(repo.read(REGISTRY)).toBe(widened.replace("urgent", "pressing"));
  expect(repo.git("diff", "--name-only")).toBe(`a.proto\n${REGISTRY}`);
});

const oneWord = (protocol, use) =>
  `format: 1\nprotocol: ${protocol}\nwords:\n  w: { means: It does., why: It did not., covers: [${use}] }\n`;

/** The exit code and the registry, after `--fix` has seen the protos go from `was` to `is`. */
function follow(registry, was, is) {
  const file = (text) => ({ "a.proto": `syntax = "proto3";\n${text}\n` });
  const repo = folder({ ...file(was), [REGISTRY]: registry }).init();
  repo.generate();
  repo.commit();
  return [repo.write(file(is)).capword("check", "--fix").code, repo.read(REGISTRY)];
}

test("it follows a move to another package", () => {
  const proto = "package old; message Cmd { bool dry = 1; }";
  const registry = oneWord("{ sends: [old.Cmd] }", ".old.Cmd.dry");
  const moved = (text) => renamed(text, { old: "acme.v2" });
  expect(follow(registry, proto, moved(proto))).toEqual([0, moved(registry)]);
});

test("it follows a method's request, but not the method", () => {
  const proto = "service Agent { rpc Run(Job) returns (Job); } message Job { bool dry = 1; }";
  const registry = oneWord("{ calls: [Agent] }", "{ use: Job.dry, with: [Agent.Run] }");
  const names = { Job: "Task", dry: "pretend" };
  expect(follow(registry, proto, renamed(proto, names))).toEqual([0, renamed(registry, names)]);
  expect(follow(registry, proto, renamed(proto, { Run: "Go" }))).toEqual([2, registry]);
});

test("it does not follow two types into one, since a word would then cover both", () => {
  const registry = oneWord("{ sends: [Cmd] }", "A.dry");
  const was =
    "message Cmd { A a = 1; B b = 2; } message A { bool dry = 1; } message B { bool dry = 1; }";
  const is = "message Cmd { C a = 1; C b = 2; } message C { bool dry = 1; }";
  expect(follow(registry, was, is)).toEqual([2, registry]);
});

test("it renames a name and not its anchor", () => {
  const proto = "message Cmd { bool dry = 1; }";
  expect(
    follow(oneWord("{ sends: [&Cmd Cmd] }", "Cmd.dry"), proto, proto.replace("Cmd", "Job")),
  ).toEqual([0, oneWord("{ sends: [&Cmd Job] }", "Job.dry")]);
});

test("the error after a rename points to --fix alone", () => {
  const repo = released().edit("a.proto", "dry_run", "pretend").edit("a.proto", "urgent", "soon");
  expect(repo.capword("check").err.trimEnd().split("\n")).toEqual([
    "capabilities.yaml:22:9: Cmd.dry_run is now Cmd.pretend.",
    "capabilities.yaml:36:61: Event.urgent is now Event.soon.",
    "The protos have renamed what the registry names. Run `capword check --fix` to follow them.",
  ]);
});
