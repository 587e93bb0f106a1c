import { any, only } from "../../support/projects.js";
import { base, CT, calls, cmd, lxc, rpc, shared, split } from "./protocols.js";

export const narrowed = [
  {
    name: "a list loses a command",
    before: base,
    after: { words: { lxc: [only(CT, "start")] } },
    finds: [["narrowed lxc t.Cmd.kind = CT", "capabilities.yaml:9 | covers:"]],
  },
  {
    name: "a use moves to a new word",
    before: base,
    after: { words: { lxc: [], other: lxc } },
    finds: [["narrowed lxc t.Cmd.kind = CT", "capabilities.yaml:9 | covers: []"]],
  },
  {
    name: "no limit becomes a list",
    before: { proto: cmd(), words: { lxc: [any(CT)] } },
    after: base,
    finds: [["narrowed lxc t.Cmd.kind = CT", "capabilities.yaml:9 | covers:"]],
  },
  {
    name: "a split leaves one copy out",
    before: { proto: shared, words: { x: [any("Opts.x")] } },
    after: { proto: split },
    finds: [["narrowed x t.B.x", "capabilities.yaml:9 | covers:"]],
  },
  {
    name: "a renamed service leaves the list",
    before: { proto: rpc(), protocol: calls, words: { dry: [only("Req.dry", "Api.Put")] } },
    after: {
      proto: rpc().replace("Api", "Disk"),
      protocol: { calls: ["Disk"] },
      words: { dry: [], disk: ["Disk"] },
    },
    finds: [["exception", "capabilities.yaml:2 | protocol:"]],
  },
  {
    name: "a removed arm leaves the list",
    before: base,
    after: {
      proto: cmd("reserved 11;").replace("Nil stop = 11;", ""),
      words: { lxc: [only(CT, "start")] },
    },
    finds: [["exception", "t.proto:9 | message Cmd {"]],
  },
  {
    name: "a split shares out the list",
    before: { proto: shared, words: { x: [only("Opts.x", "Cmd.a", "Cmd.b")] } },
    after: { proto: split, words: { x: [only("Opts.x", "Cmd.a"), "B.x"] } },
    finds: [],
  },
];
