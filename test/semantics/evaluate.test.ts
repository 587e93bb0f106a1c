import { expect, test } from "vitest";
import { evaluate } from "../../src/api/index.js";
import { only, project } from "../support/projects.js";

const { contract } = project({
  proto: `import "google/protobuf/timestamp.proto";
    enum Kind { NONE = 0; CT = 1; }
    message Nil {}
    message Op { bool x = 1; }
    message Cmd {
      Kind kind = 1; optional int32 maybe = 2; int32 plain = 3; repeated string urls = 4;
      map<string, Kind> attrs = 5; bytes def = 6; repeated Cmd batch = 7; Op op = 8;
      google.protobuf.Timestamp at = 9; bool idle = 12;
      double ratio = 13; optional Kind choice = 14; bool unset = 15;
      oneof action { Nil start = 10; Nil read = 11; }
    }
    service Api { rpc Get(Op) returns (Nil); rpc Put(Op) returns (Nil); }`,
  protocol: { sends: ["Cmd"], calls: ["Api"], embedded: { "Cmd.def": "Op" } },
  words: {
    lxc: [only("Cmd.kind = CT", "start")],
    maybe: ["Cmd.maybe"],
    plain: ["Cmd.plain"],
    oci: ['Cmd.urls = "oci://*"'],
    git: ['Cmd.attrs["git"]'],
    zero: ["Cmd.attrs = NONE"],
    x: [only("Op.x", "Cmd.start"), only("Op.x", "Api.Get")],
    put: ["Api.Put"],
    idle: [only("Cmd.idle", "Cmd.kind = NONE")],
    ratio: ["Cmd.ratio"],
    unset: [only("Cmd.unset", "Cmd.choice = NONE")],
  },
});

// biome-ignore format: one case a row
test.each([
  ["a flag with its command", { 1: 1, 10: {} }, ["lxc"], []],
  ["a flag with another command", { 1: 1, 11: {} }, [], ["t.Cmd.kind = CT"]],
  ["a flag with no command", { 1: 1 }, [], ["t.Cmd.kind = CT"]],
  ["zeros, by presence", { 2: 0, 3: 0 }, ["maybe"], []],
  ["a prefix in one element", { 4: ["http://a", "oci://b"] }, ["oci"], []],
  ["a key, and a zero among a map's values", { 5: new Map([["git", 0]]) }, ["git", "zero"], []],
  ["a longer key", { 5: new Map([["git.x", 1]]) }, [], []],
  ["an embedded message, under its command", { 6: { 1: true }, 10: {} }, ["x"], []],
  ["a batch's element, which reads its own command", { 7: [{ 1: 1 }], 10: {} }, [], ["t.Cmd.kind = CT"]],
  ["an absent enum, which reads as zero", { 12: true }, ["idle"], []],
  ["an absent optional enum, which does not", { 15: true }, [], ["t.Cmd.unset"]],
  ["an optional enum that is set to zero", { 14: 0, 15: true }, ["unset"], []],
  ["a double's zero", { 13: 0 }, [], []],
  ["its negative zero, which is on the wire", { 13: -0 }, ["ratio"], []],
  ["an unknown field and value", { 1: 9, 99: 1 }, [], ["t.Cmd.#99", "t.Cmd.kind = 9"]],
  ["anything inside a well-known type", { 9: { 99: 1 } }, [], []],
])("%s", (_, message, needs, uncovered) => {
  expect(evaluate(contract, "t.Cmd", message)).toEqual({ needs, uncovered });
});

test("a request is judged by its method", () => {
  expect(evaluate(contract, "/t.Api/Get", { 1: true })).toEqual({ needs: ["x"], uncovered: [] });
  expect(evaluate(contract, "/t.Api/Put", { 1: true })).toEqual({
    needs: ["put"],
    uncovered: ["t.Op.x"],
  });
  expect(evaluate(contract, "t.Op", {})).toEqual({ needs: [], uncovered: ["t.Op"] });
});
