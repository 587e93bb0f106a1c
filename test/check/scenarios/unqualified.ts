import { any } from "../../support/projects.js";
import { calls, cmd, rpc, shared, split } from "./protocols.js";

export const unqualified = [
  {
    name: "a bool beside a oneof",
    before: { proto: cmd() },
    after: { proto: cmd("bool dry = 3;"), words: { dry: ["Cmd.dry"] } },
    finds: [["unqualified dry t.Cmd.dry", "capabilities.yaml:10 | - Cmd.dry"]],
  },
  {
    name: "a whole enum field",
    before: { proto: cmd() },
    after: { proto: cmd("Kind k = 3;"), words: { k: ["Cmd.k"] } },
    finds: [["unqualified k t.Cmd.k", "capabilities.yaml:10 | - Cmd.k"]],
  },
  {
    name: "a flag under two arms",
    before: { proto: shared },
    after: { proto: shared.replace("x = 1;", "x = 1; bool y = 2;"), words: { y: ["Opts.y"] } },
    finds: [["unqualified y t.Opts.y", "capabilities.yaml:10 | - Opts.y"]],
  },
  {
    name: "a flag of two methods",
    before: { proto: rpc(), protocol: calls },
    after: { proto: rpc("", "bool y = 2;"), words: { y: ["Req.y"] } },
    finds: [["unqualified y t.Req.y", "capabilities.yaml:10 | - Req.y"]],
  },
  {
    name: "a deliberate any",
    before: { proto: cmd() },
    after: { proto: cmd("bool dry = 3;"), words: { dry: [any("Cmd.dry")] } },
    finds: [],
  },
  {
    name: "a number beside a oneof",
    before: { proto: cmd() },
    after: { proto: cmd("uint32 grace = 3;"), words: { grace: ["Cmd.grace"] } },
    finds: [["unqualified grace t.Cmd.grace", "capabilities.yaml:10 | - Cmd.grace"]],
  },
  {
    name: "a message beside a oneof",
    before: { proto: cmd() },
    after: { proto: cmd("Nil n = 3;"), words: { n: ["Cmd.n"] } },
    finds: [["unqualified n t.Cmd.n", "capabilities.yaml:10 | - Cmd.n"]],
  },
  {
    name: "a number under two arms",
    before: { proto: shared },
    after: { proto: shared.replace("x = 1;", "x = 1; int32 y = 2;"), words: { y: ["Opts.y"] } },
    finds: [["unqualified y t.Opts.y", "capabilities.yaml:10 | - Opts.y"]],
  },
  {
    name: "an arm is not beside its oneof",
    before: { proto: cmd() },
    after: { proto: cmd("", "string snap = 13;"), words: { snap: ["Cmd.snap"] } },
    finds: [],
  },
  {
    name: "a number under one arm",
    before: { proto: split },
    after: { proto: split.replace("x = 1;", "x = 1; int32 y = 2;"), words: { y: ["Opts.y"] } },
    finds: [],
  },
  {
    name: "a number of two methods is no flag",
    before: { proto: rpc(), protocol: calls },
    after: { proto: rpc("", "int32 y = 2;"), words: { y: ["Req.y"] } },
    finds: [],
  },
  {
    name: "a flag under one arm, even in a batch",
    before: { proto: "message A {} message Cmd { oneof o { A a = 1; Cmd inner = 2; } }" },
    after: {
      proto: "message A { bool y = 1; } message Cmd { oneof o { A a = 1; Cmd inner = 2; } }",
      words: { y: ["A.y"] },
    },
    finds: [],
  },
];
