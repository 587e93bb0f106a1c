// `protocol.bits` and `protocol.embedded`, as `init` proposes them and `audit` replays them.
import { expect, test } from "vitest";
import { audit } from "../../src/adopt/audit/audit.js";
import { init } from "../../src/adopt/init/init.js";
import { load } from "../../src/api/index.js";
import { folder } from "../support/folder.js";
import { filesOf } from "../support/projects.js";

test("init declares what a comment makes certain, and leaves its guesses in comments", async () => {
  const repo = folder({
    "cmd.proto": `syntax = "proto3"; package t; import "google/protobuf/any.proto";
      message Cmd {
        // A bitmask of Mode.
        uint32 mode = 1;
        uint64 flags = 2;
        // One of Level.
        int32 level = 3;
        // A 32-bit count. See Short.
        uint32 count = 4;
        // Optional settings: a RunOptions, or a \`Stop\`.
        google.protobuf.Any options = 5;
        google.protobuf.Any other = 6;
      }
      enum Level { L0 = 0; L1 = 1; L2 = 2; L3 = 3; }
      enum Short { S0 = 0; S1 = 1; S2 = 2; }
      enum CmdFlag { F0 = 0; F1 = 1; F2 = 2; }`,
    "parts.proto": `syntax = "proto3"; package t;
      enum Mode { M0 = 0; M1 = 1; M4 = 4; }
      message RunOptions {} message Stop {} message Optional {}`,
    "testdata/other.proto": 'syntax = "proto3";',
  });
  await init({ cwd: repo.path, sends: ["Cmd"] });
  const declared = () =>
    [
      ...load("capabilities.yaml", { cwd: repo.path })
        .contract.messages.get("t.Cmd")
        .fields.values(),
    ]
      .filter(({ bits, holds }) => bits ?? holds)
      .map(({ name, bits, holds }) => `${name}: ${bits ?? holds}`);
  expect(declared()).toEqual(["mode: t.Mode"]);
  repo.edit("capabilities.yaml", /# (?=embedded:| {2}Cmd\.)/g, "");
  expect(declared()).toEqual(["mode: t.Mode", "flags: t.CmdFlag", "options: t.RunOptions,t.Stop"]);
});

test("audit lists a new bit, a new type in an Any and a new field in one, from files that nothing imports", async () => {
  const repo = folder().init();
  const proto = `import "google/protobuf/any.proto";
    message Cmd { uint32 flags = 1; google.protobuf.Any any = 2; } message Hello { uint32 caps = 1; }`;
  const release = (tag, parts) => {
    const files = { "t.proto": filesOf({ proto })["t.proto"] };
    repo.write({ ...files, "parts.proto": `syntax = "proto3"; package t; ${parts}` });
    repo.git("tag", tag, repo.commit());
  };
  release("v1.0.0", "enum Flag { NONE = 0; FAST = 1; }");
  release("v1.1.0", "enum Flag { NONE = 0; FAST = 1; SLOW = 2; } message A {}");
  release(
    "v1.2.0",
    "enum Flag { NONE = 0; FAST = 1; SLOW = 2; WIDE = 4; } message A { bool x = 1; } message B {}",
  );
  const protocol = {
    sends: ["Cmd"],
    receives: ["Hello"],
    bits: { "Cmd.flags": "Flag" },
    embedded: { "Cmd.any": ["A", "B"] },
  };
  const covers = ["Cmd.flags & WIDE", "Cmd.any is B"];
  repo.write(filesOf({ proto, protocol, words: { w: { covers, announced: "Hello.caps & 0x1" } } }));
  const { releases } = await audit({ cwd: repo.path });
  expect(releases.map(({ findings }) => findings.map(({ use }) => use).sort())).toEqual([
    [],
    ["t.Cmd.any is t.A", "t.Cmd.flags & SLOW"],
    ["t.A.x"],
  ]);
});
