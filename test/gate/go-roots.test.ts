import { expect, test } from "vitest";
import { render } from "../../src/api/index.js";
import { at, example, ROOT } from "../support/folder.js";
import { project } from "../support/projects.js";

const outputs = { "go-gate": "caps/gate.go" };
const constants = (text) =>
  [...text.matchAll(/^\t(Root\w+) += "(.*)"$/gm)].map(([, name, root]) => `${name} ${root}`);

test("the example's gate names its roots", () => {
  expect(constants(at(ROOT).read("generated/caps/gate.go"))).toContain(
    "RootPlatformCommand fleet.v1.PlatformCommand",
  );
});

test("methods are named, roots that would share a name are spelled out, and silent ones have none", () => {
  const proto = `message Cmd {} message A { message Cmd {} } message Reply {}
    service Svc { rpc Run(Cmd) returns (Reply); }`;
  const protocol = { sends: ["t.Cmd", "t.A.Cmd"], calls: ["t.Svc"], receives: ["t.Reply"] };
  const [gate] = render(project({ proto, protocol, outputs }));
  expect(constants(gate.text)).toEqual([
    "RootSvcRun /t.Svc/Run",
    "Root_t_A_Cmd t.A.Cmd",
    "Root_t_Cmd t.Cmd",
  ]);
});

test("a root that announces words is named", () => {
  const proto = "message Cmd {} message Hello { bool fast = 1; }";
  const words = { fast: { announced: "Hello.fast", covers: [] } };
  const [gate] = render(
    project({ proto, protocol: { sends: ["Cmd"], receives: ["Hello"] }, words, outputs }),
  );
  expect(constants(gate.text)).toEqual(["RootCmd t.Cmd", "RootHello t.Hello"]);
});

test("a word cannot take a root's constant", () => {
  const word = "words:\n  root-platform-command: { means: It is., why: It was., covers: [] }\n";
  const { out, err } = example()
    .edit("capabilities.yaml", /^words:\n/m, word)
    .capword("generate");
  expect(out + err).toMatch(
    /capabilities.yaml:\d+.*RootPlatformCommand would be the constant of both the root fleet.v1.PlatformCommand and root-platform-command\./,
  );
});
