// Runs go-peer_test.go on a generated package, under the race detector.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/folder.js";
import { go, goModule, hasGo } from "../support/go.js";
import { hasProgram } from "../support/needs.js";
import { any, filesOf, only } from "../support/projects.js";

const SPEC = {
  proto: `edition = "2023"; package t; option features.field_presence = IMPLICIT;
    import "google/protobuf/any.proto"; import "google/protobuf/field_mask.proto";
    message Cmd {
      bool force = 1; bool gpu = 2; oneof o { bool stop = 3; bool start = 4; }
      Cmd next = 5; map<string, string> labels = 6; google.protobuf.Any any = 7;
      google.protobuf.FieldMask mask = 8; repeated sint64 sizes = 9;
      Cmd group = 10 [features.message_encoding = DELIMITED];
    }
    message Hello { bool gpu = 2; Hello next = 5; }`,
  protocol: { sends: ["Cmd"], receives: ["Hello"], embedded: { "Cmd.any": ["Cmd"] } },
  oldest: "1.0.0",
  words: {
    force: { covers: [only("Cmd.force", "stop")], broken: { "1.4.x": "It hangs." } },
    gpu: { covers: [any("Cmd.gpu")], announced: "Hello.gpu" },
    labels: [any('Cmd.labels["k*"] ~ "*v*"'), any('Cmd.mask = "a"')],
    large: [{ ...any("Cmd.sizes > 3"), when: ["not Cmd.gpu"] }, any("count(Cmd.labels) > 2")],
  },
  outputs: { go: "caps/words.go", "go-gate": "caps/gate.go" },
};

const SECONDS = process.env.CAPWORD_GO_FUZZ;

// The race detector needs a C compiler.
test.runIf(hasGo() && hasProgram("cc"))("the Go gate serves a program", () => {
  const tests = readFileSync(join(ROOT, "test/gate/go-peer_test.go"));
  const where = goModule({ ...filesOf(SPEC), "caps/peer_test.go": tests });
  where.generate();
  const env = { CGO_ENABLED: "1", CC: "cc" };
  expect(go(where, ["test", "-race", "-vet=off", "-v", "./caps"], { env })).toContain(
    "--- PASS: TestManyGoroutinesShareAPeer",
  );
  // Without a limit, the fuzzer spends most of its time in shortening the inputs that it keeps.
  const fuzz = ["-fuzz=.", `-fuzztime=${SECONDS}s`, "-fuzzminimizetime=100x"];
  if (SECONDS) console.log(go(where, ["test", ...fuzz, "./caps"]));
});
