// `init` in a repository that has a go.mod.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { version } from "../../package.json";
import { init } from "../../src/adopt/init/init.js";
import { generate } from "../../src/api/index.js";
import { folder } from "../support/folder.js";

const proto = (text) => `syntax = "proto3";\n${text}`;
const CMD = { "a.proto": proto("message Cmd {}") };
const PROTOBUF = "require google.golang.org/protobuf v1.36.0";

/** A module in the folder `at`, with that many files. */
const module = (at, size, requires = "") => ({
  [`${at}go.mod`]: `module example.com/m\n${requires}\n`,
  ...Object.fromEntries(Array.from({ length: size }, (_, n) => [`${at}f${n}.go`, "package m"])),
});

async function initialised(files, options = {}) {
  const project = folder(files).init();
  const { file } = await init({ cwd: project.path, ...options });
  return { project, registry: parse(project.read(file)) };
}

// biome-ignore format: one case a row
test.each([
  ["a new module", module("", 0), "internal/caps"],
  ["the largest", { ...module("", 1), ...module("b/", 2) }, "b/internal/caps"],
  ["one that requires protobuf", { ...module("a/", 2, `${PROTOBUF} // indirect`), ...module("b/", 1, PROTOBUF) }, "b/internal/caps"],
  ["one in go.work", { ...module("a/", 2), ...module("b/", 1), "go.work": 'use (\n\t// ./a\n\t"./b"\n)\n' }, "b/internal/caps"],
  ["not generated code alone", { ...module("api/", 0, PROTOBUF), "api/a.pb.go": "", ...module("b/", 1) }, "b/internal/caps"],
  ...["internal/tools/", "examples/", "vendor/x/", "a/testdata/", "_old/"].map((at) =>
    [`not ${at}`, { ...module("", 1), ...module(at, 2, PROTOBUF) }, "internal/caps"]),
  ["not another's package", { ...module("", 1), "internal/caps/linux.go": "package caps" }, "internal/caps2"],
  ["not another's files", { ...module("", 1), "internal/caps/words.go": "", "internal/caps2/gate.go": "" }, "internal/caps3"],
  ["not a module inside it", { ...module("", 2), ...module("internal/", 1) }, "caps"],
])("the outputs' place: %s", async (_, files, place) => {
  expect((await initialised({ ...CMD, ...files })).registry.outputs).toEqual({
    go: `${place}/words.go`,
    "go-gate": `${place}/gate.go`,
    markdown: "generated/CAPABILITIES.md",
  });
});

test("a module that only pins tools gets no outputs", async () => {
  const { registry } = await initialised({ ...CMD, ...module("", 0, PROTOBUF), "tools.go": "" });
  expect(registry.outputs).toEqual({ markdown: "generated/CAPABILITIES.md" });
});

test("a registry in a module keeps its outputs there, and a second init finds them", async () => {
  const files = { ...module("a/", 2, PROTOBUF), ...module("b/", 1) };
  const { project, registry } = await initialised(files, { registry: "b" });
  expect(registry.outputs.go).toBe("internal/caps/words.go");
  await generate({ cwd: `${project.path}/b`, against: "none" });
  await init({ cwd: project.path, registry: "b/again.yaml" });
  expect(parse(project.read("b/again.yaml")).outputs).toEqual(registry.outputs);
});

test("vendored protos are not the project's, even if it has no other, unless they are named", async () => {
  const files = {
    ...module("", 1),
    "vendor/x/x.proto": proto("message X {}"),
    "p/testdata/t.proto": proto("message T {}"),
  };
  const { registry } = await initialised(files);
  expect(registry.protocol).toBeUndefined();
  expect(Object.keys(registry.outputs)).toEqual(["go", "markdown"]);
  expect((await initialised({ ...files, ...CMD })).registry.protocol).toMatchObject({
    files: [".", "!p/testdata", "!vendor"],
    sends: ["Cmd"],
  });
  expect((await initialised(files, { proto: "vendor/x" })).registry.protocol.sends).toEqual(["X"]);
});

test("bits keep their capitals in Go, and take no name of the gate's", async () => {
  const text = `enum Capabilities {
      CAP_NONE = 0; CAP_READS_LOGS = 1; CAP_AcceptsOpAMP = 2; CAP_PEER = 4; CAP_2FA = 8;
    }
    message Up {
      // A bitmask of Capabilities.
      uint64 capabilities = 1;
    }
    message Down {}
    service Hub { rpc Poll(Up) returns (Down); }`;
  const files = { ...module("", 1), "a.proto": proto(text) };
  const { project, registry } = await initialised(files, { serves: ["Hub"] });
  expect(Object.entries(registry.words).map(([name, { constant }]) => [name, constant])).toEqual([
    ["accepts-op-amp", { go: "AcceptsOpAMP" }],
    ["bit-2-fa", undefined],
    ["peer", { go: "Peer2" }],
    ["reads-logs", undefined],
  ]);
  expect(project.read("capabilities.yaml")).toContain("constant: { go: Peer2 }\n");
});

test("--setup says what CI needs where there is no package.json", async () => {
  const { project } = await initialised(module("", 1));
  expect(project.capword("init", "--setup", "--ci=github").out).toBe(`Prepared the repository:
  .gitattributes: mark the outputs as generated
  .github/workflows/capword.yml: add the CI job
Scripts and CI run capword on Node, and need a package.json to install it from. Your own build needs neither.
  1. Put capword's tarball in that folder, and run \`npm init -y && npm install --save-dev ./capword-${version}.tgz\` there.
  2. Run init --setup again, for the scripts.
  3. Add node_modules to .gitignore, and commit the tarball, package.json and its lock file.
`);
  expect(project.read(".gitattributes")).toContain("/internal/caps/words.go linguist-generated\n");
});

test.each([[["*.go"]], [["*.go", "*.rs"]]])("sources %j: Go is said to be unread", (sources) => {
  const words = { offwire: { means: "It does.", why: "It did not.", covers: [] } };
  const project = folder({
    "capabilities.yaml": JSON.stringify({ format: 1, sources, words }),
    "main.go": 'package main\nvar caps = []string{"offwire"}',
    "agent.rs": "",
  });
  project.generate();
  const { findings } = JSON.parse(project.capword("check", "--against=none", "--format=json").out);
  expect(findings.filter(({ rule }) => rule === "bare-word")).toMatchObject([
    { severity: "note", message: expect.stringContaining("matches Go files") },
  ]);
});
