import { any, only } from "../../support/projects.js";
import {
  base,
  CT,
  calls,
  cmd,
  embedding,
  envelope,
  lxc,
  nested,
  proto2,
  proto3,
  reply,
  retired,
  rpc,
  shared,
} from "./protocols.js";

export const undeclared = [
  {
    name: "a field, an arm and a value, silent ones first",
    before: base,
    after: { proto: cmd("int32 n = 3;", "Nil wipe = 13;", "POD = 3;") },
    finds: [
      ["undeclared t.Cmd.kind = POD", "t.proto:7 | POD = 3;"],
      ["undeclared t.Cmd.n", "t.proto:13 | int32 n = 3;"],
      ["undeclared t.Cmd.wipe", "t.proto:18 | Nil wipe = 13;"],
    ],
  },
  {
    name: "an arm appears only in a list",
    before: base,
    after: { proto: cmd("", "Nil wipe = 13;"), words: { lxc, wipe: [only(CT, "wipe")] } },
    finds: [["undeclared t.Cmd.wipe", "t.proto:16 | Nil wipe = 13;"]],
  },
  {
    name: "a value is named for one of its two fields",
    before: { proto: cmd("Kind other = 3;") },
    after: {
      proto: cmd("Kind other = 3;", "", "POD = 3;"),
      words: { pod: [any("Cmd.kind = POD")] },
    },
    finds: [["undeclared t.Cmd.other = POD", "t.proto:7 | POD = 3;"]],
  },
  {
    name: "an optional enum's zero is left out",
    before: { proto: cmd() },
    after: {
      proto: cmd("optional Kind k = 3;"),
      words: { k: [any("Cmd.k = VM"), any("Cmd.k = CT")] },
    },
    finds: [["undeclared t.Cmd.k = NONE", "t.proto:4 | NONE = 0;"]],
  },
  {
    name: "a repeated enum's zero is left out",
    before: { proto: cmd() },
    after: {
      proto: cmd("repeated Kind k = 3;"),
      words: { k: [any("Cmd.k = VM"), any("Cmd.k = CT")] },
    },
    finds: [["undeclared t.Cmd.k = NONE", "t.proto:4 | NONE = 0;"]],
  },
  {
    name: "only a string of a new field is named",
    before: proto3(""),
    after: { ...proto3("string s = 1;"), words: { s: ['Cmd.s = "a"'] } },
    finds: [["undeclared t.Cmd.s", "t.proto:4 | string s = 1;"]],
  },
  {
    name: "the word is born retired",
    before: proto3(""),
    after: { ...proto3("int32 n = 1;"), words: { n: { covers: ["Cmd.n"], ...retired } } },
    finds: [
      ["undeclared t.Cmd.n", "t.proto:4 | int32 n = 1;"],
      ["exception n", "capabilities.yaml:11 | retired: Every agent has it."],
    ],
  },
  {
    name: "a type is also reached without the word",
    before: { proto: shared, words: { a: ["Cmd.a"] } },
    after: { proto: shared.replace("x = 1;", "x = 1; int32 n = 2;") },
    finds: [["undeclared t.Opts.n", "t.proto:5 | int32 n = 2;"]],
  },
  {
    name: "a method",
    before: { proto: rpc(), protocol: calls },
    after: { proto: rpc("rpc Del(Req) returns (Res);") },
    finds: [["undeclared t.Api.Del", "t.proto:10 | rpc Del(Req) returns (Res);"]],
  },
  {
    name: "a service",
    before: { proto: rpc(), protocol: { sends: ["Req"] } },
    after: { protocol: { sends: ["Req"], ...calls } },
    finds: [["undeclared t.Api", "t.proto:7 | service Api {"]],
  },
  {
    name: "a service changes package",
    before: { proto: rpc(), protocol: calls },
    after: { proto: `syntax = "proto3"; package u; ${rpc()}` },
    finds: [
      ["undeclared u.Api", "t.proto:7 | service Api {"],
      ["exception", "capabilities.yaml:2 | protocol:"],
    ],
  },
  {
    name: "a root",
    before: { proto: nested() },
    after: { protocol: { sends: ["Cmd", "Env"] } },
    finds: [["undeclared t.Env", "t.proto:3 | message Env {"]],
  },
  {
    name: "a field of an embedded message",
    before: { proto: envelope(), protocol: embedding },
    after: { proto: envelope("int32 n = 2;") },
    finds: [["undeclared t.Op.n", "t.proto:5 | int32 n = 2;"]],
  },
  {
    name: "a field of a group",
    before: proto2("optional group G = 1 { optional int32 a = 2; }"),
    after: proto2("optional group G = 1 { optional int32 a = 2; optional int32 b = 3; }"),
    finds: [["undeclared t.Cmd.G.b", "t.proto:10 | optional int32 b = 3;"]],
  },
  {
    name: "a reply's zero and empty list",
    before: reply(),
    after: reply("int32 n = 2; repeated string s = 3;"),
    finds: [
      ["undeclared t.Reply.n", "t.proto:9 | int32 n = 2;"],
      ["undeclared t.Reply.s", "t.proto:10 | repeated string s = 3;"],
    ],
  },
  {
    name: "a response's zero",
    before: { proto: rpc(), protocol: { ...calls, receives: ["Api"] } },
    after: { proto: rpc().replace("Res {}", "Res { bool ok = 1; }") },
    finds: [["undeclared t.Res.ok", "t.proto:7 | bool ok = 1;"]],
  },
  {
    name: "a retired word leaves its use",
    before: base,
    after: { words: { lxc: retired } },
    finds: [
      ["undeclared lxc t.Cmd.kind = CT", "capabilities.yaml:9 | retired: Every agent has it."],
      ["exception lxc", "capabilities.yaml:9 | retired: Every agent has it."],
    ],
  },
  {
    name: "a retired word leaves one command",
    before: { ...base, oldest: "1.4.0" },
    after: { words: { lxc: retired }, harmless: [only(CT, "start")] },
    finds: [
      ["undeclared lxc t.Cmd.kind = CT", "capabilities.yaml:9 | retired: Every agent has it."],
      ["exception lxc", "capabilities.yaml:9 | retired: Every agent has it."],
      ["exception t.Cmd.kind = CT", "capabilities.yaml:12 | - use: Cmd.kind = CT"],
    ],
  },
  {
    name: "a new type comes along with its field",
    before: base,
    after: {
      proto: `${cmd("", "New wipe = 13;")} message New { bool b = 1; }`,
      words: { lxc, wipe: ["Cmd.wipe"] },
    },
    finds: [["refused-flag t.Cmd.wipe", "t.proto:16 | New wipe = 13;"]],
  },
  {
    name: "an enum field is named by each value",
    before: { proto: cmd() },
    after: { proto: cmd("Kind k = 3;"), words: { k: [any("Cmd.k = VM"), any("Cmd.k = CT")] } },
    finds: [],
  },
  {
    name: "a service is named by each method",
    before: { proto: rpc(), protocol: { sends: ["Req"] } },
    after: { protocol: { sends: ["Req"], ...calls }, words: { api: ["Api.Get", "Api.Put"] } },
    finds: [],
  },
  {
    name: "a reply gains presence, a message and a value",
    before: reply(),
    after: reply("optional int32 n = 2; Cmd c = 3;", "NEW = 1;"),
    finds: [],
  },
  {
    name: "a type that no root reaches grows",
    before: { proto: envelope() },
    after: { proto: envelope("int32 n = 2;") },
    finds: [],
  },
  {
    name: "harmless takes over from a retired word",
    before: { ...base, oldest: "1.4.0" },
    after: { words: { lxc: retired }, harmless: lxc },
    finds: [
      ["exception lxc", "capabilities.yaml:9 | retired: Every agent has it."],
      ["exception t.Cmd.kind = CT", "capabilities.yaml:12 | - use: Cmd.kind = CT"],
    ],
  },
  {
    name: "a new word takes over from a retired word",
    before: base,
    after: { words: { lxc: retired, lxc2: lxc } },
    finds: [["exception lxc", "capabilities.yaml:9 | retired: Every agent has it."]],
  },
  {
    name: "a retired word's use is closed on purpose",
    before: { ...base, oldest: "1.4.0" },
    after: { words: { lxc: retired }, harmless: [only(CT)] },
    finds: [
      ["exception lxc", "capabilities.yaml:9 | retired: Every agent has it."],
      ["exception t.Cmd.kind = CT", "capabilities.yaml:12 | - use: Cmd.kind = CT"],
    ],
  },
];
