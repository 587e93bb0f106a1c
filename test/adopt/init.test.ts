import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { follow } from "../support/docs.js";
import { folder, tool } from "../support/folder.js";
import { hasProgram } from "../support/needs.js";
import { PROSE } from "../support/prose.js";
import { hasTerminal, onTerminal } from "../support/terminal.js";
import { tsc } from "../support/tsc.js";

const proto = (text) => `syntax = "proto3"; package acme.v1; ${text}`;
const COMMAND = proto(`message Nil {} message Reply {}
  message Command { bool force = 1; oneof action { Nil start = 2; Nil stop = 3; } string snapshot = 4; }`);
const STREAM = proto(
  "message Up {} message Down {} service Hub { rpc Connect(stream Up) returns (stream Down); }",
);
const registryOf = (project) => parse(project.read("capabilities.yaml"));
const hasRust = hasProgram("rustc");

function initialised(files, ...args) {
  const project = folder(files);
  expect(project.capword("init", ...args)).toMatchObject({ code: 0, err: "" });
  project.generate();
  return project;
}

test("with no source, it says that the only output is Markdown, and what to add", () => {
  const line =
    "\n  No TypeScript, Rust or Go source was found, so the only output is Markdown. For constants, add typescript, rust or go under outputs, as in `typescript: src/capabilities.ts`.\n";
  const project = folder({ "a.proto": COMMAND });
  expect(project.capword("init").out).toContain(line);
  expect(Object.keys(registryOf(project).outputs)).toEqual(["markdown"]);
  project.edit("capabilities.yaml", /^outputs:$/m, "outputs:\n  typescript: src/capabilities.ts");
  expect(project.generate()).toContain("Wrote src/capabilities.ts");
  expect(folder({ "src/main.rs": "" }).capword("init").out).not.toContain("only output");
});

describe("the protocol", () => {
  // biome-ignore format: one case a row
  test.each([
    ["messages", { "api/acme/v1/a.proto": COMMAND }, [], { include: ["api"], sends: ["Command"], receives: ["Reply"] }],
    ["an envelope that holds itself", { "a.proto": proto("message Env { Batch b = 1; } message Batch { repeated Env all = 1; }") }, [], { include: ["."], sends: ["Env"] }],
    ["a service", { "p/a.proto": proto("message R {} service Api { rpc Get(R) returns (R); }") }, [], { include: ["p"], calls: ["Api"], receives: ["Api"] }],
    ["a stream, both ways", { "a.proto": STREAM }, [], { include: ["."], sends: ["Down"], calls: ["Hub"], receives: ["Hub"] }],
    ["a vendored import", { "a.proto": proto('import "x/y.proto"; message A { Y y = 1; }'), "third_party/x/y.proto": proto("message Y {} message Z {}") }, [], { include: [".", "third_party"], files: [".", "!third_party"], sends: ["A"] }],
    ["flags", { "a/a.proto": COMMAND, "b/broken.proto": "}" }, ["--proto", "a", "--sends", "Reply"], { include: ["a"], sends: ["Reply"] }],
    ["no protos", {}, [], undefined],
  ])("from %s", (_, files, args, protocol) => {
    expect(registryOf(initialised(files, ...args)).protocol).toEqual(protocol);
  });

  test.skipIf(!hasTerminal())("on a terminal, it asks which side calls a stream", () => {
    const project = folder({ "a.proto": STREAM });
    expect(onTerminal(project, ["init"], ["agent", ""]).out).toContain("Hub.Connect streams");
    expect(registryOf(project).protocol).toEqual({
      include: ["."],
      serves: ["Hub"],
    });
  });

  test("it sets released from the tags, prints the CI step, and never overwrites", () => {
    const repo = folder({ "a.proto": COMMAND }).init();
    for (const tag of ["web-v1.0", "web-v1.1", "agent-v0.1.0", "wip"])
      repo.git("tag", tag, repo.commit());
    expect(repo.capword("init", "--sends", "Comand")).toMatchObject({
      code: 2,
      err: expect.stringMatching(/^There is no .* Did you mean Command/),
    });
    expect(repo.capword("init").out).toContain("npx capword check");
    const written = repo.read("capabilities.yaml");
    expect(parse(written).released).toEqual(["agent-v*", "web-v*"]);
    expect([repo.capword("init", "--sends", "Nil").code, repo.read("capabilities.yaml")]).toEqual([
      2,
      written,
    ]);
  });
});

describe("importing", () => {
  const FROM = ["--from-typescript", "caps.ts", "--from-rust", "caps.rs"];
  const TYPESCRIPT = `// Copyright notice.

/**
 * It runs containers.
 *
 * Older agents do not.
 */
export const capLxc = "lxc";
export const LEGACY_LXC = capLxc;
export const Disk = { Grow: "disk.grow", Net: { Grow: "net" + ".grow" } } as const;
export enum Power {
  // It reboots.
  Reboot = "on",
  Count = 3,
}
export class Legacy { static readonly EXEC = "on"; }
const hidden = "lxc";
export { hidden as SHOWN };
export const Quoted = { "disk-grow": "disk.grow" } as const;
export const GREETING = "Hello, world";
`;
  const RUST = `//! The words.
pub const CAP_LXC: &str = "lxc";
pub mod disk {
    /// It grows disks.
    #[allow(dead_code)]
    pub static GROW: &'static str = r"disk.grow";
    pub mod net { pub const GROW: &str = concat!("net", ".grow"); }
}
impl Power { pub const REBOOT: &'static str = "on"; }
pub const ALL: &[&str] = &[CAP_LXC];
#[cfg(test)]
mod tests { const SAMPLE: &str = "sample"; }
`;
  const project = initialised({ "caps.ts": TYPESCRIPT, "caps.rs": RUST }, ...FROM);

  test("each constant is a provisional word with its names and its comment", () => {
    const draft = { provisional: true, covers: [] };
    const { words } = registryOf(project);
    expect(Object.keys(words)).toEqual(["disk.grow", "lxc", "net.grow", "on"]);
    expect(words).toMatchObject({
      lxc: {
        ...draft,
        constant: { typescript: "capLxc", rust: "CAP_LXC" },
        means: "It runs containers.",
        why: "Older agents do not.",
      },
      "disk.grow": {
        ...draft,
        constant: { typescript: "Grow", rust: "GROW" },
        means: "It grows disks.",
      },
      "net.grow": { ...draft, means: expect.stringContaining("Disk.Net.Grow in caps.ts") },
      on: {
        ...draft,
        means: "It reboots.",
        why: "It was imported from Power.Reboot in caps.ts, which gave no reason.",
      },
    });
  });

  test("TypeScript call sites compile against the output", () => {
    project.write({
      "use.ts": `import { capLxc, Disk, LEGACY_LXC, Legacy, Power, Quoted, SHOWN } from "./generated/capabilities";
        export const more: ["on", "lxc", "disk.grow"] = [Legacy.EXEC, SHOWN, Quoted["disk-grow"]];
        const power: Power = Power.Reboot;
        export const all: ["lxc", "lxc", "disk.grow", "net.grow", "on"] = [capLxc, LEGACY_LXC, Disk.Grow, Disk.Net.Grow, power];`,
    });
    expect(tsc(project, "--strict", "--noEmit", "use.ts")).toBe("");
    project.must(tool("prettier"), ["--check", "generated/capabilities.ts"]);
  });

  test.skipIf(!hasRust)("and so do Rust's", () => {
    project.write({
      "main.rs":
        '#[path = "generated/capabilities.rs"]\nmod caps;\nfn main() { print!("{:?}", [caps::CAP_LXC, caps::disk::GROW, caps::disk::net::GROW, caps::Power::REBOOT]); }',
    });
    project.must("rustc", ["-D", "warnings", "main.rs"]);
    project.must("rustfmt", ["--check", "generated/capabilities.rs"]);
    expect(project.must("./main", [])).toBe('["lxc", "disk.grow", "net.grow", "on"]');
  });

  test("any comment survives as it was written", () => {
    const texts = PROSE.filter((text) => !/[^\P{Cc}\n]|\n\n|\n[ /]| \n|^\//u.test(text));
    const source = texts
      .map((text, index) => `${text.replace(/^/gm, "// ")}\nexport const W${index} = "w${index}";`)
      .join("\n\n");
    const { words } = registryOf(
      initialised({ "caps.ts": source }, "--from-typescript", "caps.ts"),
    );
    expect(texts.map((_, index) => words[`w${index}`].means)).toEqual(
      texts.map((text) => (text.startsWith("@") ? expect.any(String) : text.trim())),
    );
  });

  test("a Rust comment that differs from its twin's goes into why", () => {
    const { words } = registryOf(
      initialised(
        {
          "caps.ts": '/** It stops. */\nexport const A = "a";',
          "caps.rs": '/// It halts.\n///\n/// Others hang.\npub const A: &str = "a";',
        },
        ...FROM,
      ),
    );
    expect(words.a).toMatchObject({ means: "It stops.", why: "It halts.\n\nOthers hang." });
  });

  test("what is left out is said", () => {
    const source =
      '/** It does.\n * @since 1.10 */\nexport const C = { a: { id: "a", description: "Things" } };\nexport const ALL = ["a", "b"];\n/** It is.\n * @since 1.10 */\nexport const D = "d";';
    const other = folder({ "caps.ts": source });
    expect(other.capword("init", "--from-typescript", "caps.ts").out).toMatch(
      /C.a.description describes a word.*ALL lists "b"/s,
    );
    expect(
      Object.entries(registryOf(other).words).map(([name, { since }]) => [name, since]),
    ).toEqual([
      ["a", undefined],
      ["d", "1.10"],
    ]);
  });

  test("where the languages disagree, it gives both positions, exits 1, and still writes", () => {
    const other = folder({
      "caps.ts": 'export const LXC = "lxc";\nexport const ONLY = "only";',
      "caps.rs": '\n\npub const LXC: &str = "lcx";',
    });
    const { code, out } = other.capword("init", ...FROM);
    expect(code).toBe(1);
    expect(out.match(/^error.*\n.*\n.*/gm)).toEqual([
      expect.stringContaining('LXC is "lxc" at caps.ts:1, but "lcx" at caps.rs:3.'),
      expect.stringContaining('"only" is at caps.ts:2, but no constant in caps.rs has it.'),
    ]);
    expect(other.generate()).toContain("3 words are provisional");
  });

  test.each([
    ["caps.ts", "\nconst = ;"],
    ["caps.rs", "\npub const A: &str = ;"],
  ])("a broken %s gets its line, and nothing is written", (name, text) => {
    const other = folder({ "caps.ts": 'const A = "a";', "caps.rs": "", [name]: text });
    expect(other.capword("init", ...FROM)).toMatchObject({
      code: 2,
      err: expect.stringContaining(`${name}:2:`),
    });
    expect(other.has("capabilities.yaml")).toBe(false);
  });
});

test.skipIf(!hasRust)(
  "the adoption guide works from start to end, and the old call sites still compile",
  () => {
    const repo = folder({
      "proto/acme/v1/agent.proto": COMMAND.replace("string snapshot = 4;", ""),
      "platform/capabilities.ts":
        '/**\n * The agent takes snapshots.\n *\n * An older agent sees an empty command.\n */\nexport const CAP_SNAPSHOTS = "snapshots";\nexport const CAP_LOGS = "logs";',
      "platform/main.ts":
        'import { CAP_LOGS, CAP_SNAPSHOTS } from "./capabilities.js";\nexport const wanted = [CAP_LOGS, CAP_SNAPSHOTS];',
      "agent/capabilities.rs":
        'pub const CAP_SNAPSHOTS: &str = "snapshots";\npub const CAP_LOGS: &str = "logs";',
      "agent/main.rs": 'mod capabilities;\nfn main() { print!("{}", capabilities::CAP_LOGS); }',
    }).init();
    repo.git("tag", "v1.0.0", repo.commit());
    repo.git("tag", "v1.1.0", repo.write({ "proto/acme/v1/agent.proto": COMMAND }).commit());
    expect(repo.capword("audit").out).toMatch(
      /v1.1.0\n +silent +undeclared +acme.v1.Command.snapshot/,
    );
    follow("docs/adopting.md", repo, ["capabilities.yaml"]);
    expect(tsc(repo, "--strict", "--noEmit", "platform/main.ts")).toBe("");
    repo.must("rustc", ["-D", "warnings", "agent/main.rs"]);
    expect(repo.capwordWith({ input: '{"force": true, "start": {}}' }, "needs").code).toBe(1);
  },
);
