import { any, only } from "../../support/projects.js";
import {
  base,
  CT,
  calls,
  cmd,
  hinted,
  lxc,
  nested,
  proto3,
  provisional,
  retired,
  rpc,
  shared,
  split,
  strings,
} from "./protocols.js";

export const widened = [
  {
    name: "a command joins a released list",
    before: base,
    after: { words: { lxc: [only(CT, "start", "stop", "read")] } },
    finds: [["widened lxc t.Cmd.kind = CT", "capabilities.yaml:10 | - use: Cmd.kind = CT"]],
  },
  {
    name: "a released list is dropped",
    before: base,
    after: { words: { lxc: [any(CT)] } },
    finds: [["widened lxc t.Cmd.kind = CT", "capabilities.yaml:10 | - use: Cmd.kind = CT"]],
  },
  {
    name: "a released word gains an old use",
    before: base,
    after: { words: { lxc: [...lxc, "Cmd.read"] } },
    finds: [["widened lxc t.Cmd.read", "capabilities.yaml:14 | - Cmd.read"]],
  },
  {
    name: "a released word gains a new field",
    before: base,
    after: { proto: cmd("int32 n = 3;"), words: { lxc: [...lxc, "Cmd.n"] } },
    finds: [["widened lxc t.Cmd.n", "capabilities.yaml:14 | - Cmd.n"]],
  },
  {
    name: "a released list gains a new word's arm",
    before: base,
    after: {
      proto: cmd("", "Nil wipe = 13;"),
      words: { lxc: [only(CT, "start", "stop", "wipe")], wipe: ["Cmd.wipe"] },
    },
    finds: [["widened lxc t.Cmd.kind = CT", "capabilities.yaml:10 | - use: Cmd.kind = CT"]],
  },
  {
    name: "a released word gains a use in a new type",
    before: base,
    after: {
      proto: `${cmd("", "New wipe = 13;")} message New { int32 n = 1; }`,
      words: { lxc: [...lxc, "New.n"], wipe: ["Cmd.wipe"] },
    },
    finds: [
      ["widened lxc t.New.n", "capabilities.yaml:14 | - New.n"],
      ["refused-flag t.Cmd.wipe", "t.proto:16 | New wipe = 13;"],
    ],
  },
  {
    name: "tightens and reworded excuse nothing",
    before: base,
    after: { words: { lxc: { covers: [any(CT)], tightens: "Please.", reworded: ["Please."] } } },
    finds: [
      ["widened lxc t.Cmd.kind = CT", "capabilities.yaml:10 | - use: Cmd.kind = CT"],
      ["exception lxc", "capabilities.yaml:13 | reworded:"],
    ],
  },
  {
    name: "a field is added behind a released word",
    before: { proto: nested(), words: { env: ["Cmd.env"] } },
    after: { proto: nested("string all = 2;") },
    finds: [["widened env t.Env.all", "t.proto:5 | string all = 2;"]],
  },
  {
    name: "a value is added to a field that a word covers whole",
    before: { proto: cmd(), words: { kinds: [any("Cmd.kind")] } },
    after: { proto: cmd("", "", "POD = 3;") },
    finds: [["widened kinds t.Cmd.kind = POD", "t.proto:7 | POD = 3;"]],
  },
  {
    name: "a method joins a service that a word covers",
    before: { proto: rpc(), protocol: calls, words: { api: ["Api"] } },
    after: { proto: rpc("rpc Del(Req) returns (Res);") },
    finds: [["widened api t.Api.Del", "t.proto:10 | rpc Del(Req) returns (Res);"]],
  },
  {
    name: "a field is added behind a root that a word covers",
    before: { ...proto3("int32 a = 1;"), words: { all: ["Cmd"] } },
    after: proto3("int32 a = 1; int32 b = 2;"),
    finds: [["widened all t.Cmd.b", "t.proto:5 | int32 b = 2;"]],
  },
  {
    name: "a covered method moves to another package",
    before: { proto: rpc(), protocol: calls, words: { put: ["Api.Put"] } },
    after: {
      proto: `syntax = "proto3"; package u; ${rpc()}`,
      words: { put: ["Api.Put"], get: ["Api.Get"] },
    },
    finds: [
      ["widened put u.Api.Put", "capabilities.yaml:10 | - Api.Put"],
      ["exception", "capabilities.yaml:2 | protocol:"],
    ],
  },
  {
    name: "a prefix gets shorter",
    before: { proto: strings, words: { oci: ['Cmd.url = "oci://*"'] } },
    after: { words: { oci: ['Cmd.url = "oci://*"', 'Cmd.url = "oci*"'] } },
    finds: [['widened oci t.Cmd.url = "oci*"', 'capabilities.yaml:11 | - Cmd.url = "oci*"']],
  },
  {
    name: "harmless opens what a word's list keeps closed",
    before: base,
    after: { harmless: [only(CT, "read")] },
    finds: [
      ["widened lxc t.Cmd.kind = CT", "capabilities.yaml:15 | - use: Cmd.kind = CT"],
      ["exception t.Cmd.kind = CT", "capabilities.yaml:15 | - use: Cmd.kind = CT"],
    ],
  },
  {
    name: "harmless opens it while the word retires",
    before: { ...base, oldest: "1.4.0" },
    after: { words: { lxc: retired }, harmless: [CT] },
    finds: [
      ["widened lxc t.Cmd.kind = CT", "capabilities.yaml:12 | - use: Cmd.kind = CT"],
      ["exception lxc", "capabilities.yaml:9 | retired: Every agent has it."],
      ["exception t.Cmd.kind = CT", "capabilities.yaml:12 | - use: Cmd.kind = CT"],
    ],
  },
  {
    name: "harmless opens it for a harmless new arm",
    before: base,
    after: { proto: cmd("", "Nil wipe = 13;"), harmless: ["Cmd.wipe", only(CT, "wipe")] },
    finds: [
      ["widened lxc t.Cmd.kind = CT", "capabilities.yaml:17 | - use: Cmd.kind = CT"],
      ["exception t.Cmd.wipe", "capabilities.yaml:15 | - use: Cmd.wipe"],
      ["exception t.Cmd.kind = CT", "capabilities.yaml:17 | - use: Cmd.kind = CT"],
    ],
  },
  {
    name: "a harmless list is deleted",
    before: hinted,
    after: { harmless: [] },
    finds: [["widened t.Cmd.force", "t.proto:11 | bool force = 2;"]],
  },
  {
    name: "a merge extends a word to other messages",
    before: { proto: split, words: { x: ["Opts.x"] } },
    after: { proto: shared },
    finds: [["widened x t.Opts.x", "capabilities.yaml:10 | - Opts.x"]],
  },
  {
    name: "a split leaves the closed copy unnamed",
    before: { proto: shared, words: { x: [only("Opts.x", "Cmd.a")] } },
    after: { proto: split },
    finds: [["widened x t.B.x", "t.proto:7 | bool x = 1;"]],
  },
  {
    name: "a list's last command goes, and its entry too",
    before: { proto: cmd("", "Nil wipe = 13;"), words: { lxc: [only(CT, "wipe")] } },
    after: { proto: cmd("reserved 13;"), words: { lxc: [] } },
    finds: [
      ["widened lxc t.Cmd.kind = CT", "t.proto:6 | CT = 2;"],
      ["exception", "t.proto:9 | message Cmd {"],
    ],
  },
  {
    name: "a provisional word takes a new field",
    before: { proto: cmd(), words: { p: provisional([]) } },
    after: { proto: cmd("int32 n = 3;"), words: { p: provisional(["Cmd.n"]) } },
    finds: [["widened p t.Cmd.n", "capabilities.yaml:10 | - Cmd.n"]],
  },
  {
    name: "a provisional edit does not excuse a deleted list",
    before: { ...hinted, words: { p: provisional([]) } },
    after: { harmless: [], words: { p: provisional(["Cmd.read"]) } },
    finds: [
      ["widened t.Cmd.force", "t.proto:11 | bool force = 2;"],
      ["exception p t.Cmd.read", "capabilities.yaml:10 | - Cmd.read"],
    ],
  },
  {
    name: "a new word opens a closed command",
    before: base,
    after: { words: { lxc, hardware: [only(CT, "read")] } },
    finds: [],
  },
  {
    name: "order and spelling change",
    before: base,
    after: { words: { lxc: [only(".t.Cmd.kind=CT", "t.Cmd.stop"), only(CT, "start")] } },
    finds: [],
  },
  {
    name: "types and package are renamed",
    before: base,
    after: {
      proto: `syntax = "proto3"; package u.v2; ${cmd().replaceAll("Cmd", "Order").replaceAll("Kind", "Sort")}`,
      protocol: { sends: ["Order"] },
      words: { lxc: [only("Order.kind = CT", "start", "stop")] },
    },
    finds: [],
  },
  {
    name: "a new word takes the field behind a released one",
    before: { proto: nested(), words: { env: ["Cmd.env"] } },
    after: { proto: nested("string all = 2;"), words: { env: ["Cmd.env"], all: ["Env.all"] } },
    finds: [],
  },
  {
    name: "harmless opens a flag for a new word's arm",
    before: base,
    after: {
      proto: cmd("", "Nil wipe = 13;"),
      words: { lxc, wipe: ["Cmd.wipe"] },
      harmless: [only(CT, "wipe")],
    },
    finds: [["exception t.Cmd.kind = CT", "capabilities.yaml:20 | - use: Cmd.kind = CT"]],
  },
  {
    name: "a merge keeps the word to its command",
    before: { proto: split, words: { x: ["Opts.x"] } },
    after: {
      proto: shared,
      words: { x: [only("Opts.x", "Cmd.a")] },
      harmless: [only("Opts.x", "Cmd.b")],
    },
    finds: [["exception t.Opts.x", "capabilities.yaml:14 | - use: Opts.x"]],
  },
  {
    name: "a covered type moves to a new field",
    before: { proto: nested(), words: { http: ["Env.http"] } },
    after: {
      proto: nested().replace("Env env = 1;", "reserved 1; Env env2 = 2;"),
      words: { http: ["Env.http"], env2: ["Cmd.env2"] },
    },
    finds: [["exception", "t.proto:6 | message Cmd {"]],
  },
];
