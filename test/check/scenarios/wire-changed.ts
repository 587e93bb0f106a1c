import { only } from "../../support/projects.js";
import { base, calls, cmd, embedding, envelope, proto2, proto3, rpc } from "./protocols.js";

export const wireChanged = [
  {
    name: "type",
    before: proto3("string a = 1;"),
    after: proto3("bytes a = 1;"),
    finds: [["wire-changed t.Cmd.a", "t.proto:4 | bytes a = 1;"]],
  },
  {
    name: "presence",
    before: proto3("int32 a = 1;"),
    after: proto3("optional int32 a = 1;"),
    finds: [["wire-changed t.Cmd.a", "t.proto:4 | optional int32 a = 1;"]],
  },
  {
    name: "presence of a flag that has a list",
    before: { proto: cmd(), words: { force: [only("Cmd.force", "stop")] } },
    after: { proto: cmd().replace("bool force", "optional bool force") },
    finds: [["wire-changed t.Cmd.force", "t.proto:11 | optional bool force = 2;"]],
  },
  {
    name: "cardinality",
    before: proto3("int32 a = 1;"),
    after: proto3("repeated int32 a = 1;"),
    finds: [["wire-changed t.Cmd.a", "t.proto:4 | repeated int32 a = 1;"]],
  },
  {
    name: "a map's key",
    before: proto3("map<int32, string> a = 1;"),
    after: proto3("map<string, string> a = 1;"),
    finds: [["wire-changed t.Cmd.a", "t.proto:4 | map<string, string> a = 1;"]],
  },
  {
    name: "default",
    before: proto2("optional int64 a = 1 [default = 9007199254740992];"),
    after: proto2("optional int64 a = 1 [default = 9007199254740993];"),
    finds: [
      ["wire-changed t.Cmd.a", "t.proto:8 | optional int64 a = 1 [default = 9007199254740993];"],
    ],
  },
  {
    name: "an enum's first value",
    before: proto2("optional E e = 1;"),
    after: { proto: proto2("optional E e = 1;").proto.replace("A = 1; B = 2;", "B = 2; A = 1;") },
    finds: [["wire-changed t.Cmd.e", "t.proto:8 | optional E e = 1;"]],
  },
  {
    name: "one arm leaves a oneof",
    before: proto3("oneof o { int32 a = 1; int32 b = 2; int32 c = 3; }"),
    after: proto3("oneof o { int32 a = 1; int32 b = 2; } optional int32 c = 3;"),
    finds: [["wire-changed t.Cmd.c", "t.proto:8 | optional int32 c = 3;"]],
  },
  {
    name: "two oneofs are joined",
    before: proto3("oneof o { int32 a = 1; int32 b = 2; } oneof p { int32 c = 3; }"),
    after: proto3("oneof o { int32 a = 1; int32 b = 2; int32 c = 3; }"),
    finds: [["wire-changed t.Cmd.c", "t.proto:7 | int32 c = 3;"]],
  },
  {
    name: "embedded",
    before: { proto: envelope() },
    after: { protocol: embedding },
    finds: [["wire-changed t.Cmd.def", "t.proto:7 | repeated bytes def = 1;"]],
  },
  {
    name: "harmless cannot hide a word's use",
    before: { proto: envelope(), protocol: embedding, words: { x: ["Op.x"] } },
    after: { protocol: { sends: ["Cmd"] }, words: { x: [] }, harmless: ["Cmd.def"] },
    finds: [
      ["wire-changed x t.Cmd.def", "t.proto:7 | repeated bytes def = 1;"],
      ["exception t.Cmd.def", "capabilities.yaml:11 | - use: Cmd.def"],
    ],
  },
  {
    name: "harmless cannot free an arm that a word's list shuts out",
    before: base,
    after: {
      proto: cmd("Nil read = 12;").replace("stop = 11; Nil read = 12;", "stop = 11;"),
      harmless: ["Cmd.read"],
    },
    finds: [
      ["wire-changed lxc t.Cmd.read", "t.proto:12 | Nil read = 12;"],
      ["exception t.Cmd.read", "capabilities.yaml:15 | - use: Cmd.read"],
    ],
  },
  {
    name: "streaming",
    before: { proto: rpc(), protocol: calls },
    after: { proto: rpc().replace("Put(Req)", "Put(stream Req)") },
    finds: [["wire-changed t.Api.Put", "t.proto:9 | rpc Put(stream Req) returns (Res);"]],
  },
  {
    name: "an old harmless entry is no excuse",
    before: { ...proto3("string a = 1;"), harmless: ["Cmd.a"] },
    after: proto3("bytes a = 1;"),
    finds: [["wire-changed t.Cmd.a", "t.proto:4 | bytes a = 1;"]],
  },
  {
    name: "a covered name moves",
    before: { ...proto3("int32 a = 1;"), words: { a: ["Cmd.a"] } },
    after: proto3("int32 a = 2;"),
    finds: [["wire-changed t.Cmd.a", "t.proto:4 | int32 a = 2;"]],
  },
  {
    name: "a value's name moves",
    before: base,
    after: { proto: cmd().replace("CT = 2", "CT = 3") },
    finds: [["wire-changed", "t.proto:6 | CT = 3;"]],
  },
  {
    name: "a number is not reserved",
    before: proto3("int32 a = 1;"),
    after: proto3(""),
    finds: [["wire-changed", "t.proto:3 | message Cmd {"]],
  },
  {
    name: "a value's number is not reserved",
    before: base,
    after: { proto: cmd().replace("VM = 1;", "") },
    finds: [["wire-changed", "t.proto:3 | enum Kind {"]],
  },
  {
    name: "a reserved number is reused",
    before: proto3("reserved 1;"),
    after: { ...proto3("int32 a = 1;"), words: { a: ["Cmd.a"] } },
    finds: [["wire-changed t.Cmd.a", "t.proto:4 | int32 a = 1;"]],
  },
  {
    name: "a reservation shrinks",
    before: proto3("reserved 1 to 9;"),
    after: proto3("reserved 1 to 4, 6 to 9;"),
    finds: [["wire-changed", "t.proto:3 | message Cmd {"]],
  },
  {
    name: "a reservation loses its last number",
    before: proto3("reserved 1 to 9;"),
    after: proto3("reserved 1 to 8;"),
    finds: [["wire-changed", "t.proto:3 | message Cmd {"]],
  },
  {
    name: "an enum's reservation is dropped",
    before: { proto: cmd("", "", "reserved 3;") },
    after: { proto: cmd() },
    finds: [["wire-changed", "t.proto:3 | enum Kind {"]],
  },
  {
    name: "a new word names the new type",
    before: proto3("string a = 1;"),
    after: { ...proto3("bytes a = 1;"), words: { a: ["Cmd.a"] } },
    finds: [["exception t.Cmd.a", "t.proto:4 | bytes a = 1;"]],
  },
  {
    name: "a new harmless entry names it",
    before: proto3("int32 a = 1;"),
    after: { ...proto3("optional int32 a = 1;"), harmless: ["Cmd.a"] },
    finds: [
      ["exception t.Cmd.a", "capabilities.yaml:7 | - use: Cmd.a"],
      ["exception t.Cmd.a", "t.proto:4 | optional int32 a = 1;"],
    ],
  },
  {
    name: "a oneof is renamed, and packing changes",
    before: proto3("oneof o { int32 a = 1; } repeated int32 b = 2;"),
    after: proto3("oneof p { int32 a = 1; } repeated int32 b = 2 [packed = false];"),
    finds: [],
  },
  {
    name: "reservations are rewritten",
    before: proto3("reserved 1, 2, 3; int32 a = 4;"),
    after: proto3("reserved 1 to 4;"),
    finds: [["exception", "t.proto:3 | message Cmd {"]],
  },
  {
    name: "proto3 becomes an edition",
    before: proto3("int32 a = 1; optional int32 b = 2;"),
    after: {
      proto:
        'edition = "2023"; package t; option features.field_presence = IMPLICIT; message Cmd { int32 a = 1; int32 b = 2 [features.field_presence = EXPLICIT]; }',
    },
    finds: [],
  },
];
