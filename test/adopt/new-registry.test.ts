// What the registry that `init` writes holds, and what it leaves out.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { init } from "../../src/adopt/init/init.js";
import { generate } from "../../src/api/index.js";
import { folder } from "../support/folder.js";

const proto = (text) => `syntax = "proto3";\n${text}`;
const CMD = { "a.proto": proto("message Cmd {}") };

async function initialised(files, options = {}) {
  const project = folder(files);
  const result = await init({ cwd: project.path, ...options });
  expect((await generate({ cwd: project.path, against: "none" })).ok).toBe(true);
  const text = project.read("capabilities.yaml");
  return { project, result, text, registry: parse(text) };
}

test("it is short, and its lists are sorted, with an item to a line", async () => {
  const files = { "a.proto": proto("message B {} message A {}") };
  expect((await initialised(files, { sends: ["B", "A"] })).text).toBe(`\
# yaml-language-server: $schema=./node_modules/capword/capabilities.schema.json
# Every key is explained in node_modules/capword/docs/registry.md.
format: 1

protocol:
  include:
    - .
  sends:
    - A
    - B

outputs:
  markdown: generated/CAPABILITIES.md

# A word is a promise that is never widened. Add one with \`capword add\`.
words:
`);
});

const CRATE = { "agent/Cargo.toml": "", "agent/src/main.rs": "" };
// biome-ignore format: one case a row
test.each([
  [CRATE, { rust: "agent/src/generated/capabilities.rs", "rust-gate": "agent/src/generated/gate.rs" }],
  [{ ...CRATE, "web/package.json": "{}", "web/a.ts": "", "web/b.ts": "", "api/package.json": '{"dependencies":{"protobufjs":"7"}}', "api/src/a.ts": "" },
    { rust: "agent/src/generated/capabilities.rs", typescript: "api/src/generated/capabilities.ts", gate: "api/src/generated/gate.ts" }],
  [{ "main.go": "", "vite.config.ts": "", "vendor/a.rs": "" }, {}],
])("outputs lie with the code that uses them: %#", async (files, outputs) => {
  const { registry } = await initialised({ ...CMD, ...files });
  expect(registry.outputs).toEqual({ ...outputs, markdown: "generated/CAPABILITIES.md" });
});

test.each([
  ["// A bitmask of Capabilities.", "CAP_READS_LOGS"],
  ["", "0x4"],
])("the bits that agents announce become words: %j", async (comment, bit) => {
  const text = `enum Capabilities {
      CAP_NONE = 0;
      // It reads logs.
      CAP_READS_LOGS = 4;
    }
    enum ServerCapabilities { NONE = 0; OFFERS = 1; }
    message Up {
      ${comment}
      uint64 capabilities = 1;
    }
    message Down {
      // A bitmask of ServerCapabilities.
      uint64 capabilities = 1;
    }
    service Hub { rpc Poll(Up) returns (Down); }`;
  const { registry } = await initialised({ "a.proto": proto(text) }, { sends: ["Down"] });
  expect(registry.words).toEqual({
    "reads-logs": {
      provisional: true,
      means: "It reads logs.",
      why: "It was imported from CAP_READS_LOGS, which gave no reason.",
      announced: `Up.capabilities & ${bit}`,
      covers: [],
    },
  });
});

test("it does not propose closing what every command reads", async () => {
  const cmd = `message Cmd { string request_id = 1; int64 sentAt = 2; bool by_id = 3; string grid = 4;
    oneof action { string open = 5; string show = 6; } }`;
  const { text } = await initialised({ "a.proto": proto(cmd) });
  expect(text.match(/(?<=use: ).*/g)).toEqual(["Cmd.by_id", "Cmd.grid"]);
});

test("a proto that is added later is read", async () => {
  const { project } = await initialised({
    "a.proto": "message Cmd { extensions 1 to 9; }",
    "vendor/b.proto": "}",
  });
  project.write({ "new/b.proto": 'import "a.proto"; extend Cmd { optional bool later = 1; }' });
  await generate({ cwd: project.path, against: "none" });
  expect(project.read("capabilities.lock")).toContain("later");
});

test("a method's missing type is reported once", async () => {
  const broken = proto("service S { rpc Get(Gone) returns (Gone); }");
  const { result } = await initialised({ ...CMD, "b.proto": broken });
  expect(result.protocol.leftOut).toHaveLength(1);
});
