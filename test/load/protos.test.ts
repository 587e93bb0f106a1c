import { expect, test } from "vitest";
import { errorOf, filesOf, loadFiles, project } from "../support/projects.js";

const fieldsOf = ({ contract }, type = "t.Cmd") => [...contract.messages.get(type).fields.values()];
const brief = (loaded, type) =>
  fieldsOf(loaded, type).map(({ name, label, type }) => `${label} ${type} ${name}`);

test("names resolve outwards, never into a sibling", () => {
  const loaded = project({
    proto:
      "message Y {} message Cmd { message N { message Y {} } Y y = 1; N.Y n = 2; .t.Y z = 3; }",
  });
  expect(brief(loaded)).toEqual(["explicit t.Y y", "explicit t.Cmd.N.Y n", "explicit t.Y z"]);
});

test("a type counts only where it is imported, directly or publicly", () => {
  const loaded = loadFiles({
    ...filesOf({
      proto: 'syntax = "proto3"; package t.u; import "via.proto"; message Cmd { Y y = 1; }',
    }),
    "via.proto": 'syntax = "proto3"; import public "outer.proto";',
    "outer.proto": 'syntax = "proto3"; package t; message Y {}',
    "inner.proto": 'syntax = "proto3"; package t.u; message Y {}',
  });
  expect(brief(loaded, "t.u.Cmd")).toEqual(["explicit t.Y y"]);
});

test("names from Object.prototype, 0X, and a comment against a number are read", () => {
  const loaded = project({
    proto:
      "message Cmd { int32 __proto__ = 0XF; int32 constructor = 2/* c */; int32 c = 3// c\n; }",
  });
  expect(fieldsOf(loaded).map(({ name, number }) => [name, number])).toEqual([
    ["__proto__", 15],
    ["constructor", 2],
    ["c", 3],
  ]);
});

test("groups and delimited messages are walked", () => {
  const two = project({
    proto:
      'syntax = "proto2"; package t; message Cmd { repeated group MyItem = 1 { required int32 a = 2; } optional MyItem plain = 3; }',
  });
  expect(fieldsOf(two).map(({ name, group }) => [name, group])).toEqual([
    ["myitem", true],
    ["plain", undefined],
  ]);
  expect(brief(two, "t.Cmd.MyItem")).toEqual(["required int32 a"]);
  const edition = project({
    proto:
      'edition = "2024"; package t; option features.message_encoding = DELIMITED; message Cmd { Cmd c = 1; int32 n = 2; map<int32, Cmd> m = 3; }',
  });
  expect(fieldsOf(edition).map(({ label, group }) => [label, group])).toEqual([
    ["explicit", true],
    ["explicit", undefined],
    ["map", undefined],
  ]);
});

test("well-known types need no files, and are leaves", () => {
  const imports = ["descriptor", "api", "type", "struct"]
    .map((name) => `import "google/protobuf/${name}.proto";`)
    .join("");
  const loaded = project({
    proto: `${imports} extend google.protobuf.FieldOptions { bool secret = 1059; } message Cmd { google.protobuf.Api a = 1 [(secret) = true]; google.protobuf.NullValue n = 2; }`,
  });
  expect(brief(loaded)).toEqual(["explicit google.protobuf.Api a", "implicit int32 n"]);
  expect(fieldsOf(loaded, "google.protobuf.Api")).toEqual([]);
});

test("a type of one's own is no leaf, even under google.protobuf", () => {
  const loaded = project({
    proto: 'syntax = "proto3"; package google.protobuf.mine; message Cmd { bool x = 1; }',
  });
  expect(brief(loaded, "google.protobuf.mine.Cmd")).toEqual(["implicit bool x"]);
});

test("with files given, no other proto is read", () => {
  const files = {
    ...filesOf({ proto: "message Cmd {}", protocol: { files: ["t.proto"], sends: ["Cmd"] } }),
    "broken.proto": "}",
  };
  expect(loadFiles(files).paths.protos).toHaveLength(1);
});

test("lines are found past options, strings and comments that look like declarations", () => {
  const { sources } = project({
    proto: `option (o) = { a: { b: "message Cmd {" } c: [1, 2] };
      /* message Cmd {
         int32 a = 1; } */ message Other { int32 a = 1; }
      message Cmd { option (p).q = "};"; reserved "x", "y";
        oneof o {
          int32 a = 1 [(r) = { a: 1 }];
        }
        map<string,
          int32> message = 2;
        enum E {
          A = 0; }
      }
      service S { rpc A(Cmd) returns (Cmd) { option (h) = { get: "/{a}" }; }
        rpc B(Cmd) returns (Cmd); }`,
  });
  const names = ["Cmd", "Cmd.a", "Cmd.message", "Cmd.E.A", "S", "S.B"];
  expect(names.map((name) => sources.declaration(`t.${name}`).line)).toEqual([4, 6, 8, 11, 13, 14]);
});

// biome-ignore format: one case a row
test.each([
  ["message Cmd { reserved 4;\nint32 ours = 3;\nint32 theirs = 3; }", "t.proto:3:1: ours (line 2) and theirs (line 3) share the number 3 in t.Cmd. Renumber the one that is not released. The next free number is 5."],
  ["enum E { A = 0;\nB = 1;\nC = 1; } message Cmd {}", "t.proto:3:1: B (line 2) and C (line 3) share the number 1"],
  ["message Cmd {\nint32 a = 1;\nreserved 1; }", "t.proto:2:1: a has the number 1, which t.Cmd reserves"],
  ["message Cmd { int32 a = 1;\nint32 a = 2; }", "t.proto:2:1: t.Cmd already has a, on line 1"],
  ["message Cmd {}\nmessage Cmd {}", "t.proto:2:1: t.Cmd is already declared at t.proto:1"],
  ["message Cmd {\nint32 a = 0;\nint32 b = 19000;\nint32 c = 536870912; }", /:2:1: a has the number 0.*\n.*:3:1: b has.*\n.*:4:1: c has/],
  ["message Cmd {\nint32 a = 1\n}", 't.proto:3: Expected ";" but found "}"'],
  ["message Cmd {\nint32 a = 1;", "t.proto:2: The file ends in the middle"],
  ["message Cmd {}\n/* open", "t.proto:2: This comment is never closed"],
  ["message Cmd {\nint32 a = 1 [[default = 1]; }", 't.proto:2: Expected a name but found "["'],
  ["message Cmd {\nint32 a = 1 [(o) = { b: [1 }]; }", 't.proto:2: Expected "]" but found "}"'],
  ['message Cmd {\nreserved "a\\";\n}', "t.proto:2: This string is not closed on its line"],
  ["message Cmd {\nint32 a = 09; }", 't.proto:2: Expected a whole number but found "09"'],
  ["enum E {\nA = 2147483648; }", "t.proto:2: This number does not fit in 32 bits"],
  ["message Cmd {\nrequired int32 a = 1; }", 't.proto:2: A field cannot be required in "proto3"'],
  ["message Cmd { oneof o {\nrepeated int32 a = 1; } }", "t.proto:2: A field of a oneof cannot be repeated"],
  ["message Cmd { oneof o {\nmap<int32, Cmd> a = 1; } }", "t.proto:2: A oneof cannot hold a map"],
  ['syntax = "proto2"; message Cmd {\nint32 a = 1; }', 't.proto:2: Expected "optional", "required" or "repeated"'],
  ["message Cmd {}\npackage u;", "t.proto:2: A file has only one package line"],
  ["message Cmd {\n<<<<<<< HEAD\n}", "t.proto:2: This is a merge conflict marker"],
  ["message Cmd {\noption (a) = 1\nint32 b = 1; }", 't.proto:3: Expected ";" but found "int32"'],
  ['\nimport "gone/x.proto"; message Cmd { X x = 1; }', /^t.proto:2:1: Cannot find "gone\/x.proto" under any folder of protocol.include[^\n]*$/],
  ["message Start {} message Cmd {\nStrat s = 1; }", "t.proto:2:1: The type Strat is not declared here or in an import. Did you mean t.Start?"],
  ['syntax = "proto2"; message Cmd { extensions 9; }\nextend Cmd { optional int32 x = 9;\noptional int32 y = 9; }', "t.proto:3:1: y extends Cmd with the number 9, which x has"],
  ['syntax = "proto4"; message Cmd {}', 't.proto:1: capword does not know "proto4"'],
])("%j is refused", (proto, expected) => {
  expect(errorOf(filesOf({ proto }))).toMatch(expected);
});

test("an extension is a field, and one whose name is taken gets its full name", () => {
  const loaded = project({
    proto: `syntax = "proto2"; package t; message Cmd { optional bool x = 1; extensions 9 to 20; }
      extend Cmd { repeated Inner inner = 10; }
      message Inner { extend Cmd { optional int32 x = 9; } }`,
  });
  expect(brief(loaded)).toEqual([
    "explicit bool x",
    "explicit int32 t_Inner_x",
    "repeated t.Inner inner",
  ]);
  expect(loaded.sources.declaration("t.Cmd.inner").line).toBe(2);
});

test("an extension that no root reaches is no obstacle", () => {
  const proto =
    'syntax = "proto2"; message Cmd {} message Other { extensions 9; } extend Other { optional int32 x = 9; }';
  expect([...project({ proto }).contract.messages.keys()]).toEqual(["Cmd"]);
});
