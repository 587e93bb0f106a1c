import { expect, test } from "vitest";
import { findingMarkdown } from "../../src/check/report/markdown.js";
import { summariseCommands } from "../../src/check/report/new-commands.js";
import { folder } from "../support/folder.js";
import { filesOf, findingsBetween, only, project } from "../support/projects.js";

const beside = (spec, added) =>
  summariseCommands(
    project(spec).contract,
    project({ ...spec, proto: spec.proto.replace("/*new*/", added) }).contract,
  );

test("an arm has the flags of its message, its contents and its envelope, and not its rivals'", () => {
  const proto = `message Cmd { string id = 1; oneof to { Vm vm = 2; bool ping = 3; } }
    message Vm { Kind kind = 1; Opts opts = 2; oneof o { Shared a = 3; Own b = 4; /*new*/ } }
    enum Kind { NONE = 0; LXC = 1; KVM = 2; }
    message Opts { bool deep = 1; } message Own { bool own = 1; }
    message Shared { bool force = 1; bool dry = 2; }`;
  const words = {
    w: [only("Vm.kind = LXC", "a"), only("Vm.opts", "a"), only("Shared.force", "Vm.a")],
  };
  expect(beside({ proto, words }, "Shared c = 5;")).toEqual([
    {
      command: "Vm.c",
      refused: ["Vm.kind = LXC", "Vm.opts", "Shared.force"],
      unnamed: ["Vm.kind = KVM", "Shared.dry", "Cmd.id"],
    },
  ]);
});

test("a flag is listed if it is refused with everything, or on an envelope with the way in", () => {
  const proto = `message Cmd { bool dry = 1; bool fast = 4; oneof to { Vm vm = 2; bool ping = 3; } }
    message Vm { bool never = 1; oneof o { bool a = 2; /*new*/ } }`;
  const words = { w: [only("Cmd.dry", "ping"), only("Cmd.fast", "vm"), only("Vm.never")] };
  expect(beside({ proto, words }, "bool b = 3;")).toEqual([
    { command: "Vm.b", refused: ["Vm.never", "Cmd.dry"], unnamed: [] },
  ]);
});

test("a list about another choice refuses nothing with a new method, unlike a list of methods", () => {
  const proto = `service S { rpc A(Cmd) returns (Cmd); rpc B(Cmd) returns (Cmd); /*new*/ }
    message Cmd { bool f = 1; bool g = 2; oneof o { int32 a = 3; int32 b = 4; } }`;
  const words = { w: [only("Cmd.f", "a"), only("Cmd.g", "S.A")] };
  expect(beside({ proto, words, protocol: { calls: ["S"] } }, "rpc C(Cmd) returns (Cmd);")).toEqual(
    [{ command: "S.C", refused: ["Cmd.g"], unnamed: [] }],
  );
});

const OLD =
  "message Cmd { string id = 1; bool f = 2; int32 n = 3; oneof o { int32 a = 4; int32 b = 5; } }";
const NEW = OLD.replace("b = 5;", "b = 5; int32 c = 6;");
const lists = { words: { w: [only("Cmd.f", "a")] }, harmless: [only("Cmd.id", "a", "b")] };

test("one note has each way out, and an id may drop its list", () => {
  const before = project({ proto: OLD, ...lists });
  const words = { ...lists.words, c: ["Cmd.c"] };
  const [note, ...others] = findingsBetween(before, project({ ...lists, proto: NEW, words }));
  expect(others).toEqual([]);
  expect(note.fix.split("\n")).toEqual([
    "If that is meant, do nothing.",
    'If every command may carry Cmd.id, as with an id, drop "with" from its harmless entry.',
    "To open Cmd.id with a word, run `capword add cmd.id.c --covers Cmd.id --with c`",
    "To open Cmd.f with a word, run `capword add w.c --covers Cmd.f --with c`",
  ]);
  expect(note.fixes[0].edits).toEqual([{ kind: "remove", path: ["harmless", 0, "with"] }]);
  const opened = { ...words, "w.c": [only("Cmd.f", "c")] };
  expect(
    findingsBetween(before, project({ proto: NEW, words: opened, harmless: ["Cmd.id"] })),
  ).toMatchObject([{ rule: "exception", use: "t.Cmd.id" }]);
});

test("in Markdown, a suggested command is code and users' backticks are text", () => {
  const markdown = findingMarkdown({
    ...{ severity: "note", rule: "r", file: "f", line: 1, fixes: [] },
    what: "Why: `capword x`",
    advice: "For `a`, run `capword generate` or `capword add 'a`<b>'`.",
  });
  expect(markdown.split("\n\n")[1]).toBe(
    "Why: \\`capword x\\`<br>For \\`a\\`, run `capword generate` or <code>capword add 'a\\`&lt;b&gt;'</code>.",
  );
});

test("add and diff list the flags under reverse, and the note's command opens one", () => {
  const repo = folder({
    ...filesOf({ proto: "" }),
    "a.proto": `syntax = "proto3"; message Down {} ${OLD}`,
    "capabilities.yaml": `format: 1
protocol: { files: [a.proto], sends: [Down] }
words: {}
reverse:
  sends: [Cmd]
  words:
    w: { means: Does it., why: It did not., covers: [{ use: Cmd.f, with: [a] }] }
`,
  }).init();
  repo.generate();
  repo.commit();
  repo.edit("a.proto", "b = 5;", "b = 5; int32 c = 6;");
  const prose = ["--means", "Does it.", "--why", "It did not."];
  const { out } = repo.capword("add", "c", "--reverse", ...prose);
  expect(out).toMatch(/Flags beside Cmd.c\n *Refused with it +Cmd.f\n.* Cmd.id and Cmd.n\n/);
  expect(repo.capword("diff", "--format", "markdown").out).toContain(
    "**Flags beside `Cmd.c`**\n\n- **Refused with it:** `Cmd.f`\n",
  );
  expect(repo.capword("diff").out).not.toContain("refused-flag");
  repo.capword(...out.match(/`capword (add .*)`/)[1].split(" "), ...prose);
  expect(JSON.parse(repo.capword("diff", "--format", "json").out)).toMatchObject({
    exceptions: [],
    errors: [],
    reverse: { commands: [{ command: "Cmd.c", refused: [], unnamed: ["Cmd.id", "Cmd.n"] }] },
  });
});
