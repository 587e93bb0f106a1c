// Compiles docs/recipes/grpc.go, and runs the tests of grpc-go/ against it on loopback.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocks } from "../support/docs.js";
import { EXAMPLE_PROTO, example, ROOT, tool } from "../support/folder.js";
import { go, MODULE } from "../support/go.js";
import { hasProgram } from "../support/needs.js";
import { recipe } from "./project.js";

const PAGE = "docs/gate.md";
const TESTS = join(ROOT, "test/recipes/grpc-go");
const SERVICE = `
option go_package = "${MODULE}/pb";
service Agent {
  rpc Run(PlatformCommand) returns (AgentReply);
  rpc Upload(stream PlatformCommand) returns (AgentReply);
  rpc Watch(PlatformCommand) returns (stream AgentReply);
  rpc Session(stream PlatformCommand) returns (stream AgentReply);
}`;
const CROSSINGS = ["later", "wait-for-ready", "queued", "retried", "replayed-stream"];

// grpc-go needs a newer Go than the outputs do, and `go list` fails under one that is too old.
test.runIf(hasProgram("go", "-C", TESTS, "list", "-m"))(
  "grpc-go sends only checked bytes, and a peer does not outlive a rollback",
  () => {
    const project = example()
      .edit("capabilities.yaml", "  receives:", "  calls: [Agent]\n  receives:")
      .edit("capabilities.yaml", /^( +)- send:/gm, "$1- root: fleet.v1.PlatformCommand\n$1  send:")
      .edit("capabilities.yaml", /^outputs:\n( .*\n)+/m, blocks(PAGE, "yaml")[0])
      .edit(EXAMPLE_PROTO, /$/, SERVICE)
      .write({ "agent.go": recipe("grpc.go").replace(/^.*\n\/\/go:build ignore\n\n/, "") });
    cpSync(TESTS, project.path, { recursive: true });
    project.generate("--against", "none");
    const plugins = ["protoc-gen-go", "protoc-gen-go-grpc"].map((name) => ({
      local: go(project, ["tool", "-n", name]).trim(),
      out: ".",
      opt: `module=${MODULE}`,
    }));
    const template = JSON.stringify({ version: "v2", plugins });
    project.must(tool("buf"), ["generate", "proto", "--template", template]);

    expect(project.must("gofmt", ["-d", "agent.go"])).toBe("");
    const out = go(project, ["test", "-v", "-count=1", "-timeout=4m", "."]);
    expect([...out.matchAll(/--- PASS: Test(\S+)/g)].map(([, name]) => name)).toEqual([
      "Unary",
      "ClientStream",
      "BidirectionalStream",
      "ServerStream",
      "ChangeAfterTheCheckIsNotSent",
      "OtherTypesAreErrors",
      "FailedGreeting",
      ...["Rollback", "NaiveRollback"].flatMap((name) => [
        name,
        ...CROSSINGS.map((crossing) => `${name}/${crossing}`),
      ]),
    ]);
  },
);
