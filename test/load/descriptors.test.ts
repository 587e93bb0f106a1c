// The contract from `.proto` files must equal the contract from buf's descriptors of them.
import { cpSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatLock } from "../../src/contract/lock/writer.js";
import { loadRelease, PROTOCOLS, releasesOf } from "../support/corpus.js";
import { EXAMPLE_PROTO, example, folder, tool } from "../support/folder.js";
import { hasCorpus } from "../support/needs.js";
import { errorOf, loadFiles } from "../support/projects.js";
import { dice } from "../support/random-projects.js";
import { randomFiles } from "../support/random-protos.js";
import { descriptorsOf } from "../support/wire.js";

const registry = (protocol) => ({ "capabilities.yaml": JSON.stringify({ format: 1, protocol }) });

function fromDescriptors(bytes, { include: _, files: __, ...roots }) {
  return loadFiles({ ...registry({ ...roots, descriptors: "set.binpb" }), "set.binpb": bytes });
}

function expectSame(fromText, fromSet) {
  expect(formatLock(fromText.contract)).toBe(formatLock(fromSet.contract));
  const names = [...fromText.contract.messages.values()]
    .filter(({ name }) => !name.startsWith("google.protobuf."))
    .flatMap(({ name, fields }) => [...fields.values()].map((field) => `${name}.${field.name}`))
    .sort();
  const lines = ({ sources }) => names.map((name) => `${name} ${sources.declaration(name).line}`);
  expect(lines(fromText)).toEqual(lines(fromSet));
}

/** Gives a schema a folder and top-level names of its own, so that buf can build many at once. */
function apart({ files, sends }, index) {
  const rename = (text) =>
    text
      .replace(/\b([psABCE]|ZERO|ONE|TWO|DEUX)\b/g, `$1_${index}`)
      .replace('import "', `$&${index}/`);
  return {
    files: Object.entries(files).map(([name, text]) => [`${index}/${name}`, rename(text)]),
    sends: sends.map(rename),
  };
}

/** Leaves out the schemas that buf rejects. */
function buildAccepted(schemas) {
  const files = Object.fromEntries(schemas.flatMap((schema) => schema.files));
  const built = folder(files).run(tool("buf"), ["build", "-o", "-", "--as-file-descriptor-set"], {
    encoding: "buffer",
  });
  if (built.code === 0) return { schemas, files, set: built.out };
  const rejected = new Set(String(built.err).match(/^\d+\/\d\.proto/gm));
  expect(rejected.size, String(built.err)).toBeGreaterThan(0);
  return buildAccepted(schemas.filter(({ files }) => !files.some(([name]) => rejected.has(name))));
}

test("on generated schemas, in every syntax", () => {
  const drawn = [];
  fc.assert(
    fc.property(fc.gen(), (gen) => {
      drawn.push(randomFiles(dice(gen)));
    }),
    { seed: Number(process.env.CAPWORD_SEED ?? 1), numRuns: 80 },
  );
  const { schemas, files, set } = buildAccepted(drawn.map(apart));
  const sends = schemas.flatMap((schema) => schema.sends);
  expectSame(loadFiles({ ...files, ...registry({ sends }) }), fromDescriptors(set, { sends }));
  expect(schemas.length).toBeGreaterThan(35);
});

// biome-ignore format: one case a row
test.each([
  'syntax = "proto3"; message A { int32 a = 1; }\npackage p;',
  'syntax = "proto2"; message A { optional group G = 1 {\noneof o { int32 a = 2; } } }',
  'syntax = "proto2"; message A { optional group G = 1 [deprecated = true,\njson_name = "h"] {\nextensions 5 to 9; reserved 3;\noneof o { group In = 2 { optional bool b = 1; } } }\noptional bool z = 2; extend G { optional group X = 5 { optional A a = 1; } } }',
  'syntax = "proto3"; message A { E e = 1; } enum E { Z = 0;\nM = - 1; }',
  'syntax = "proto3"; message group {} message A {\n.group g = 1; }',
  'syntax = "proto3"; message A {\n. A a = 2; }',
  'syntax = "proto3"; package p\n.q; message A { p.\nq . A a = 1;\nmap<string, p\n.q.A> m = 2;\nrepeated .p\n.q.A r = 3; } service S { rpc M(stream .p.\nq.A) returns (p\n.q.A); }',
  'syntax = "proto3"; message A { int32 a = 1 [json_name = "caf\\u00e9" "\\x21"]; }',
  'syntax = "proto2"; message A { optional float f = 1 [default = -nan]; optional double d = 2 [default = -inf]; }',
  'syntax = "proto3"; import "google/protobuf/compiler/plugin.proto"; message A { google.protobuf.compiler.CodeGeneratorRequest q = 1; google.protobuf.compiler.CodeGeneratorResponse r = 2; }',
  'syntax = "proto2"; import "google/protobuf/descriptor.proto"; message A { optional google.protobuf.FieldOptions.CType c = 1; optional google.protobuf.DescriptorProto.ReservedRange r = 2; }',
  'syntax = "proto2"; import "google/protobuf/descriptor.proto"; extend google.protobuf.FieldOptions { repeated A o = 5000; } message A { optional A a = 1 [(o) = { a <\ns: ">]" > }, (o) = {},\ndeprecated = true];\noptional string s = 2 [(.o) = { a: < a: {} > }]; }',
  'edition = "2023"; option features.field_presence = IMPLICIT; message A { extensions 2 to 9; } extend A {\nrepeated A all = 3; }',
  'syntax = "proto3"; message A { int32 option = 1; int32 default = 2; map <string, A> map = 3; ; reserved 4, 5; }',
  'syntax = "proto2"; message A { optional E e = 1 [default = TRUE]; optional sint32 n = 2 [default = - 5]; } enum E { inf = 1; TRUE = 2; }',
  'edition = "2023"; option features = { field_presence: IMPLICIT }; message A { int32 a = 1; reserved b; }',
  'edition = "2023"; message A { int32 a = 1;\nA b = 2; }\noption features = { field_presence: 2, message_encoding: DELIMITED };',
  'edition = "2024"; import option "google/protobuf/cpp_features.proto";\nexport message A {\nlocal enum E { E_ZERO = 0; }\nE local = 1; }',
  'syntax = "pro" \'to\\x33\'; package p; message A { repeated.p.A a = 010; } service S { rpc M(stream.p.A) returns (A) {;}; }',
  "message A { optional string s = 1 [default = '/*', json_name = 'x']; /* '\" */ }",
])("%j, which buf accepts, is read as buf reads it", (text) => {
  const files = { "a.proto": text, ...registry({ sends: ["A"] }) };
  const fromSet = fromDescriptors(descriptorsOf(folder(files)), { sends: ["A"] });
  expectSame(loadFiles(files), fromSet);
});

describe.skipIf(!hasCorpus())("on every release of", () => {
  test.each(PROTOCOLS)("%s", (name) => {
    for (const release of releasesOf(name)) {
      const copy = folder();
      for (const root of release.protocol.include) {
        cpSync(root, copy.path, { recursive: true });
        copy.must("chmod", ["-R", "u+w", "."]);
      }
      expectSame(loadRelease(release), fromDescriptors(descriptorsOf(copy), release.protocol));
    }
  });
});

test.each([[[]], [["--exclude-source-info", "--exclude-imports"]]])(
  "switching to a set built with %j leaves the lock, and findings point into the proto",
  (flags) => {
    const project = example();
    project.generate();
    const build = () =>
      project.write({ "set.binpb": descriptorsOf(project.sub("proto"), ...flags) });
    build().edit("capabilities.yaml", "  sends:", "  descriptors: set.binpb\n  sends:");
    expect(project.capword("check").code).toBe(0);
    project.edit(EXAMPLE_PROTO, "request_id = 1;", "request_id = 1;\n  int32 more = 9;");
    expect(build().capword("check").out).toContain(`error[undeclared] ${EXAMPLE_PROTO}:9`);
  },
);

test.each([
  ["with its protos at hand", true],
  ["alone", false],
])("a set %s gives the spans that the text does", (_, isAtHand) => {
  const proto =
    'syntax = "proto3";\nmessage Cmd {\n  Kind kind = 1\n    [deprecated = true];\n}\nenum Kind { NONE = 0; }\n';
  const { sources } = loadFiles({
    "capabilities.yaml": "format: 1\nprotocol: { descriptors: set.binpb, sends: [Cmd] }",
    "set.binpb": descriptorsOf(folder({ "t.proto": proto })),
    ...(isAtHand && { "t.proto": proto }),
  });
  expect(["Cmd", "Cmd.kind", "Kind.NONE"].map(sources.declaration)).toEqual([
    { file: "t.proto", line: 2, column: 1, endLine: 2, endColumn: 12 },
    { file: "t.proto", line: 3, column: 3, endLine: 4, endColumn: 25 },
    { file: "t.proto", line: 6, column: 13, endLine: 6, endColumn: 22 },
  ]);
});

test.each([
  [{}, "There is no file set.binpb"],
  [{ "set.binpb": "" }, "not a binary FileDescriptorSet"],
  [{ "set.binpb": '{"file": []}' }, "not a binary"],
])("%j is refused", (files, expected) => {
  expect(errorOf({ ...registry({ descriptors: "set.binpb", sends: ["A"] }), ...files })).toContain(
    expected,
  );
});

test("a set of edition 2026 is read, and one of a later edition is refused", () => {
  const proto =
    'edition = "2026"; message A { int32 a = 1; int32 b = 2 [features.field_presence = IMPLICIT]; }';
  const set = Buffer.from(descriptorsOf(folder({ "a.proto": proto })));
  const { fields } = fromDescriptors(set, { sends: ["A"] }).contract.messages.get("A");
  expect([...fields.values()].map(({ label }) => label)).toEqual(["explicit", "implicit"]);
  // Field 14 of a file is its edition, and 2026 is 1002.
  set[set.lastIndexOf(Buffer.from("70ea07", "hex")) + 1]++;
  expect(() => fromDescriptors(set, { sends: ["A"] })).toThrow(
    "a.proto is of an edition after 2026",
  );
});
