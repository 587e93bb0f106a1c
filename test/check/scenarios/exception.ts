import { only } from "../../support/projects.js";
import { base, calls, cmd, hinted, nested, rpc, shared, split } from "./protocols.js";

export const exception = [
  {
    name: "a field and a value are renamed",
    before: base,
    after: { proto: cmd().replace("force", "hard").replace("VM", "QEMU") },
    finds: [
      ["exception", "t.proto:5 | QEMU = 1;"],
      ["exception t.Cmd.hard", "t.proto:11 | bool hard = 2;"],
    ],
  },
  {
    name: "a method is dropped",
    before: { proto: rpc("rpc Del(Req) returns (Res);"), protocol: calls },
    after: { proto: rpc() },
    finds: [["exception", "capabilities.yaml:2 | protocol:"]],
  },
  {
    name: "a root is dropped",
    before: { proto: nested(), protocol: { sends: ["Cmd", "Env"] } },
    after: { protocol: { sends: ["Cmd"] } },
    finds: [["exception", "capabilities.yaml:2 | protocol:"]],
  },
  {
    name: "a harmless list grows",
    before: hinted,
    after: { harmless: [only("Cmd.force", "start", "stop", "read")] },
    finds: [["exception t.Cmd.force", "capabilities.yaml:7 | - use: Cmd.force"]],
  },
  {
    name: "a merge extends a harmless entry",
    before: { proto: split.replace("B { bool x = 1; }", "B {}"), harmless: ["Opts.x"] },
    after: { proto: shared },
    finds: [["exception t.Opts.x", "capabilities.yaml:7 | - use: Opts.x"]],
  },
  {
    name: "a harmless entry follows a split",
    before: { proto: shared, harmless: ["Opts.x"] },
    after: { proto: split, harmless: ["Opts.x", "B.x"] },
    finds: [],
  },
];
