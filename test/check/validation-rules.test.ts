import { expect, test } from "vitest";
import { at, folder, ROOT } from "../support/folder.js";
import { filesOf, findingsBetween, loadFiles, project } from "../support/projects.js";
import { descriptorsOf } from "../support/wire.js";

const verdicts = (findings) =>
  findings.map(({ rule, message }) => `${rule}: ${message.split(/(?<=\.)\s/)[0]}`);
const rules = (findings) => findings.map(({ rule }) => rule).sort();

const ruled = (field, rule, words = {}) =>
  project({
    proto: `message Cmd { ${field} = 1 ${rule && `[(buf.validate.field)${rule}]`}; }`,
    words,
  });

// biome-ignore format: one case a row
test.each([
  ["uint32 n", ".uint32.lte = 8", ".uint32.lte = 64", "lost uint32.lte = 8, and gained uint32.lte = 64", ["Cmd.n > 8"]],
  ["uint32 n", ".uint32.lte = 8", ".uint32.lte = 4", "lost uint32.lte = 8, and gained uint32.lte = 4", []],
  ["int32 n", ".int32 = { gt: -2, lt: 9 }", "", "lost int32.gt = -2 and int32.lt = 9", ["Cmd.n < -1", "Cmd.n > 8"]],
  ["int32 n", ".int32 = { in: [1] }", ".int32 = { in: [1, 5] }", "gained int32.in = 5", ["Cmd.n = 5"]],
])("%s with %s and then %s", (field, was, is, what, uses) => {
  const findings = findingsBetween(ruled(field, was), ruled(field, is));
  expect(verdicts(findings)).toEqual([`exception: The validation rules of Cmd.n ${what}.`]);
  expect(findings[0].fixes.flatMap(({ edits }) => edits.flatMap(({ value }) => value.covers))).toEqual(uses);
});

test("the word that is offered passes, and is not offered again", () => {
  const words = { many: { covers: ["Cmd.n > 8"], tightens: "Old agents reject it." } };
  const after = ruled("uint32 n", ".uint32.lte = 64", words);
  const findings = findingsBetween(ruled("uint32 n", ".uint32.lte = 8"), after);
  expect(rules(findings)).toEqual(["exception", "exception"]);
  expect(findings.flatMap(({ fixes }) => fixes.flatMap(({ edits }) => edits))).toEqual([]);
});

test("a rule that is respelled, or that the release does not hold, is no change", () => {
  const after = ruled("uint32 n", ".uint32.lte = 8");
  expect(findingsBetween(ruled("uint32 n", " = { uint32 < lte: 0x8 > }"), after)).toEqual([]);
  expect(findingsBetween(ruled("uint32 n", ""), after)).toEqual([]);
});

test("text and descriptors give the same rules", () => {
  const files = {
    "validate/validate.proto": at(ROOT).read(
      "node_modules/@grpc/grpc-js/proto/protoc-gen-validate/validate/validate.proto",
    ),
    "buf/validate/validate.proto": `syntax = "proto2"; package buf.validate;
      import "google/protobuf/descriptor.proto";
      extend google.protobuf.FieldOptions { optional Rules field = 1159; }
      message Rule { optional string id = 1; optional string expression = 3; }
      message Rules { repeated Rule cel = 23; repeated int32 in = 6 [packed = true]; extensions 1000 to max; }
      extend Rules { optional bool own = 1000; }`,
    ...filesOf({
      protocol: { sends: ["Cmd"], files: ["t.proto"] },
      proto: `import "validate/validate.proto"; import "buf/validate/validate.proto";
      message Cmd {
        sint64 a = 1 [(validate.rules).sint64 = { gt: -010, in: [9007199254740993, 2] }];
        float b = 2 [(validate.rules).float.lt = 0.10, (validate.rules).float.gt = -inf];
        string c = 3 [(validate.rules).string = { prefix: 'é' "x"; well_known_regex: HTTP_HEADER_NAME }];
        bytes d = 4 [(validate.rules).duration = { gt { seconds: 0 } lt { seconds: 5 } }];
        bool e = 5 [(buf.validate.field) = { cel { id: "a" expression: "this" } in: [1, 2] [buf.validate.own]: true }];
      }`,
    }),
  };
  const fromSet = loadFiles({
    "capabilities.yaml": "format: 1\nprotocol: { descriptors: set.binpb, sends: [Cmd] }",
    "set.binpb": descriptorsOf(folder(files)),
  });
  for (const { contract } of [loadFiles(files), fromSet])
    expect([...contract.messages.get("t.Cmd").fields.values()].map(({ rules }) => rules)).toEqual([
      ["sint64.gt = -8", "sint64.in = 2", "sint64.in = 9007199254740993"],
      ["float.gt = -Infinity", "float.lt = 0.1"],
      ['string.prefix = "éx"', "string.well_known_regex = HTTP_HEADER_NAME"],
      ["duration.gt = {}", "duration.lt.seconds = 5"],
      ["(own) = true", 'cel.expression = "this"', "in = 1", "in = 2"],
    ]);
});
