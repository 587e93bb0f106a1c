// Where the protos are found: import roots, buf's files, and imports that are not there.
import { describe, expect, test } from "vitest";
import { formatLock } from "../../src/contract/lock/writer.js";
import { load } from "../../src/load/project.js";
import { gateOf } from "../gate/typescript-gate.js";
import { folder } from "../support/folder.js";
import { errorOf, filesOf, findingsBetween, loadFiles, project } from "../support/projects.js";

const proto = (pack, text) => `syntax = "proto3"; package ${pack}; ${text}`;
const registry = (protocol = {}) => ({
  "capabilities.yaml": JSON.stringify({ format: 1, protocol: { sends: ["Cmd"], ...protocol } }),
});
const typesOf = (files) => [...loadFiles(files).contract.messages.keys()];

describe("buf's files", () => {
  const MODULES = {
    "api/a/cmd.proto": proto("a", 'import "b/opts.proto"; message Cmd { b.Opts o = 1; }'),
    "api/old/cmd.proto": proto("a", "message Cmd {}"),
    "shared/b/opts.proto": proto("b", "message Opts {}"),
    "scratch/broken.proto": "}",
  };

  test.each([
    [
      "v2",
      {
        "buf.yaml": "version: v2\nmodules: [{ path: api, excludes: [api/old/] }, { path: shared }]",
      },
    ],
    [
      "v2 with includes",
      {
        "buf.yaml": "version: v2\nmodules: [{ path: ./api, includes: [api/a] }, { path: shared }]",
      },
    ],
    [
      "a workspace",
      {
        "buf.work.yaml": "version: v1\ndirectories: [api, shared]",
        "api/buf.yaml": "version: v1\nbuild: { excludes: [old] }",
      },
    ],
    [
      "v1 modules below",
      {
        "api/buf.yaml": "version: v1\nbuild: { excludes: [old] }",
        "shared/buf.yaml": "version: v1",
      },
    ],
  ])("%s gives the default roots and files, to the registry and to init", (_, config) => {
    expect(typesOf({ ...MODULES, ...config, ...registry() })).toEqual(["a.Cmd", "b.Opts"]);
    const fresh = folder({ ...MODULES, ...config });
    expect(fresh.capword("init").code).toBe(0);
    expect(fresh.read("capabilities.yaml")).not.toMatch(/^ *(include|files):/m);
  });

  test("a registry that loads without them is read without them", () => {
    const files = {
      "buf.yaml": "version: v2\nmodules: [{ path: api }]",
      "api/x.proto": proto("x", "message X {}"),
    };
    const outside = { "own/cmd.proto": proto("own", "message Cmd {}"), ...registry() };
    expect(typesOf({ ...files, ...outside })).toEqual(["own.Cmd"]);
    expect(typesOf({ ...outside, "buf.yaml": "{" })).toEqual(["own.Cmd"]);
  });

  test("a module with no path is the folder of its buf.yaml", () => {
    const config = { "buf.yaml": "version: v2\nmodules: [{ excludes: [old] }]" };
    const protos = { "cmd.proto": proto("a", "message Cmd {}"), "old/broken.proto": "}" };
    expect(typesOf({ ...config, ...protos, ...registry() })).toEqual(["a.Cmd"]);
  });

  test.each(["version: v2\nmodules: [{ path: tools }]", "version: v1"])(
    "the unrelated %j above does not hide the registry's own",
    (outer) => {
      const repo = folder({ "buf.yaml": outer, "tools/t.proto": proto("t", "") }).init();
      const own = "version: v2\nmodules: [{ path: api, excludes: [api/old] }, { path: shared }]";
      const app = repo.sub("app").write({ ...MODULES, ...registry(), "buf.yaml": own });
      const { contract } = load("capabilities.yaml", { cwd: app.path });
      expect([...contract.messages.keys()]).toEqual(["a.Cmd", "b.Opts"]);
    },
  );

  test("an excluded file extends nothing", () => {
    const { contract } = loadFiles({
      ...registry(),
      "buf.yaml": "version: v1\nbuild: { excludes: [old] }",
      "cmd.proto": "message Cmd { extensions 9; }",
      "old/more.proto": 'import "cmd.proto"; extend Cmd { optional bool x = 9; }',
    });
    expect(contract.messages.get("Cmd").fields.size).toBe(0);
  });

  test("one that is needed and unreadable is named", () => {
    expect(errorOf({ ...MODULES, ...registry(), "buf.yaml": "version: v2\nmodules: [" })).toMatch(
      /^buf.yaml:2: This is not a buf configuration/,
    );
  });
});

test("an include maps a prefix to a folder, and the error for its absence says so", () => {
  const files = {
    "p/cmd.proto": proto("a", 'import "example.com/org/repo/p/o.proto"; message Cmd { O o = 1; }'),
    "p/o.proto": proto("a", "message O {}"),
  };
  expect(typesOf({ ...files, ...registry({ include: [".", "example.com/org/repo=."] }) })).toEqual([
    "a.Cmd",
    "a.O",
  ]);
  expect(errorOf({ ...files, ...registry() })).toContain("as example.com/org/repo=FOLDER");
});

describe("an import that is not there", () => {
  const IMPORTS =
    'import "rules/validate.proto";\nimport "google/rpc/status.proto";\nimport "far/away.proto";';

  test("is no fault where it gives only options, or types that no root reaches", () => {
    const proto = `${IMPORTS} message Cmd { int32 a = 1 [(rules.min) = 1]; } message Other { far.Thing t = 1; }`;
    expect([...project({ proto }).contract.messages.keys()]).toEqual(["t.Cmd"]);
  });

  test("is reported once, at its line, however many reached fields need it", () => {
    const proto = `${IMPORTS} message Cmd { google.rpc.Status a = 1; In b = 2; far.Thing c = 3; }
      message In { google.rpc.Status a = 1; google.rpc.Code b = 2; }`;
    expect(errorOf(filesOf({ proto })).split("\n")).toEqual([
      expect.stringMatching(
        /^t.proto:2:1: Cannot find "google\/rpc\/status.proto".* google.rpc.Status and google.rpc.Code, .* list google.rpc under protocol.external/,
      ),
      expect.stringMatching(/^t.proto:3:1: Cannot find "far\/away.proto"/),
    ]);
  });
});

describe("external packages", () => {
  const PROTO = 'import "x/y/z.proto"; message Cmd { x.y.Status status = 1; x.y.Code code = 2; }';
  const THEIRS = {
    "x/y/z.proto": proto("x.y", "message Status { bool ok = 1; } enum Code { A = 0; B = 1; }"),
  };
  const load = (external, files, rest) =>
    loadFiles({
      ...filesOf({ proto: PROTO, protocol: { sends: ["Cmd"], external }, ...rest }),
      ...files,
    });
  const brief = (before, after) =>
    findingsBetween(before, after).map(({ rule, use }) => `${rule} ${use}`);

  test("give one lock, whether or not their files are there", () => {
    const lock = formatLock(load(["x"]).contract);
    expect(formatLock(load(["x.y"], THEIRS).contract)).toBe(lock);
  });

  test("cannot take in a root, and are not advised where they would", () => {
    const proto = 'import "t/gone.proto"; message Cmd { Gone g = 1; }';
    const errorWith = (external) =>
      errorOf(filesOf({ proto, protocol: { sends: ["Cmd"], external } }));
    expect(errorWith(["t"])).toMatch(/^capabilities.yaml:8:4: t takes in the root t.Cmd/);
    expect(errorWith([])).toContain("list t.Gone under protocol.external");
  });

  test("a request that becomes external is one change", () => {
    const proto =
      'import "x/y/z.proto"; message Nil {} service S { rpc M(x.y.Status) returns (Nil); }';
    const side = (external) =>
      loadFiles({ ...filesOf({ proto, protocol: { calls: ["S"], external } }), ...THEIRS });
    expect(brief(side([]), side(["x"]))).toEqual(["wire-changed t.S.M"]);
  });

  test("are counted in the last line", () => {
    const files = filesOf({
      proto: PROTO,
      protocol: { sends: ["Cmd"], external: ["x", "unused"] },
    });
    expect(folder(files).generate()).toMatch(/Not watched: 2 types of 1 external package\.\n$/);
  });

  test("the gate takes a message or an enum for one, and asks for the field's word", () => {
    const { createPeer } = gateOf(load(["x"], {}, { words: { w: ["Cmd.code"] } }).contract);
    const refusal = (...bytes) =>
      createPeer({ version: "1", words: [] }).refusal("t.Cmd", Uint8Array.from(bytes));
    expect(refusal(0x0a, 2, 0x48, 1)).toBeUndefined();
    expect(refusal(0x10, 7).missing).toEqual(["w"]);
    expect(refusal(0x0a, 3, 0).reason).toBe("malformed");
  });

  test("making a watched type external is a change of shape, and the reverse is a note", () => {
    const [watched, external] = [load([], THEIRS), load(["x"], THEIRS)];
    expect(brief(watched, external)).toEqual([
      "wire-changed t.Cmd.status",
      "wire-changed t.Cmd.code",
    ]);
    expect(brief(external, watched)).toEqual(["exception t.Cmd.status", "exception t.Cmd.code"]);
    expect(brief(external, load(["x"]))).toEqual([]);
  });

  test.each(["Status.ok", "Cmd.code = B"])(
    "harmless cannot hide %s from its released word",
    (use) => {
      const harmless = ["Cmd.status", "Cmd.code"];
      const findings = findingsBetween(
        load([], THEIRS, { words: { w: [use] } }),
        load(["x"], THEIRS, { words: { w: [] }, harmless }),
      );
      expect(findings.filter(({ severity }) => severity === "error")).toMatchObject([
        { rule: "wire-changed", word: "w" },
      ]);
    },
  );
});

test("a new extension is an addition, at its own line", () => {
  const base = 'syntax = "proto2"; package t; message Cmd { extensions 9; }';
  const extended = project({ proto: `${base}\nextend Cmd {\noptional bool x = 9; }` });
  expect(findingsBetween(project({ proto: base }), extended)).toMatchObject([
    { rule: "undeclared", use: "t.Cmd.x", file: "t.proto", line: 3 },
  ]);
});

// protoc joins the halves. buf refuses them, so it is no oracle here.
test("a surrogate pair in a default is one character", () => {
  const proto = String.raw`syntax = "proto2"; package t;
    message Cmd { optional string s = 1 [default = "\u00e9\ud83d\ude00\U0001f600"]; }`;
  expect(project({ proto }).contract.messages.get("t.Cmd").fields.get(1).default).toBe("é😀😀");
});

test("a lock that has a sign on NaN is no change", () => {
  const files = filesOf({
    proto: 'syntax = "proto2"; message Cmd { optional float f = 1 [default = -nan]; }',
  });
  const old = folder(files);
  old.generate();
  expect(old.edit("capabilities.lock", '"NaN"', '"-NaN"').capword("generate").code).toBe(0);
});

test("in JSON, null sets a NullValue arm, and -0.0 is set", () => {
  const proto = `import "google/protobuf/struct.proto";
    message Cmd { oneof o { google.protobuf.NullValue none = 1; } double d = 2; int32 n = 3; }`;
  const cwd = folder(filesOf({ proto, words: { none: ["Cmd.none"], d: ["Cmd.d"], n: ["Cmd.n"] } }));
  const { out } = cwd.capwordWith({ input: '{"none": null, "d": -0.0, "n": -0}' }, "needs");
  expect(out).toBe("Needs d and none.\n");
});
