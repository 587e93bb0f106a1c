// `init` on repositories as they are really laid out.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { generate } from "../../src/api/index.js";
import { folder } from "../support/folder.js";

const proto = (pack, text) => `syntax = "proto3"; package ${pack}; ${text}`;
const service = (pack, name, imports = "", fields = "") =>
  proto(pack, `${imports} message R { ${fields} } service ${name} { rpc Get(R) returns (R); }`);

async function initialised(files, ...args) {
  const repo = folder(files).init();
  repo.commit();
  repo.write({ "out/copy.proto": service("acme", "Untracked") });
  const { code, out, err } = repo.capword("init", ...args);
  expect([code, err]).toEqual([0, ""]);
  expect((await generate({ cwd: repo.path })).ok).toBe(true);
  const text = repo.read("capabilities.yaml");
  return { out, text, protocol: parse(text).protocol };
}

test("tracked protos count wherever they lie, and vendored and test ones are no roots", async () => {
  const { protocol } = await initialised({
    "build/acme/v1/api.proto": service("build.acme.v1", "Api"),
    "vendor/theirs/api.proto": service("theirs", "Vendored"),
    "google/longrunning/ops.proto": service("google.longrunning", "Operations"),
    "internal/testdata/fake.proto": service("fake", "Fake"),
    "build/acme/v1/echo_test.proto": service("echo", "Echo"),
  });
  expect(protocol).toEqual({
    include: ["."],
    files: [
      ".",
      "!build/acme/v1/echo_test.proto",
      "!google",
      "!internal/testdata",
      "!out/copy.proto",
      "!vendor",
    ],
    calls: ["Api"],
    receives: ["Api"],
  });
});

test("the prefix of an import is worked out, and a namesake is not taken for a missing file", async () => {
  const imports =
    'import "example.com/org/repo/api/o.proto"; import "far/v1/status.proto"; import "opts/rules.proto";';
  const { protocol, text, out } = await initialised({
    "api/api.proto": service("acme", "Api", imports, "O o = 1; far.v1.Status s = 2;"),
    "api/o.proto": proto("acme", "message O {}"),
    "api/v1/status.proto": proto("acme.v1", "message Status {}"),
  });
  expect(protocol).toMatchObject({
    include: ["api", "example.com/org/repo=."],
    external: ["far.v1"],
  });
  expect(text).toMatch(/Left unwatched:\n +# +far.v1.Status\n/);
  expect(out).toContain("The files of far.v1 are not here");
});

test("a second copy of a package, and a broken file, are left out by name", async () => {
  const { protocol, out } = await initialised({
    "api.proto": service("acme", "Api"),
    "clients/go/api.proto": service("acme", "Api"),
    "docs/sketch.proto": "message {",
  });
  expect(protocol.files).toEqual([
    ".",
    "!clients/go/api.proto",
    "!docs/sketch.proto",
    "!out/copy.proto",
  ]);
  expect(out).toMatch(
    /were left out.*\n +docs\/sketch.proto:1: .*\n +clients\/go\/api.proto:1:35: /,
  );
});

test("a missing type of the project's own package is external alone", async () => {
  const api = service("acme.agent", "Api", 'import "gone.proto";', "acme.Meta m = 1;");
  expect((await initialised({ "api.proto": api })).protocol.external).toEqual(["acme.Meta"]);
});

test("a root that shares its name with a missing type is written in full", async () => {
  const api = service("a", "Config", 'import "dep/dep.proto";', "dep.Config c = 1;");
  expect((await initialised({ "api.proto": api })).protocol.calls).toEqual(["a.Config"]);
});

test("it names the files that it passed over, and the messages that no root reaches", async () => {
  const { out } = await initialised({
    "api.proto": service("a", "Api", "message Frame { Part p = 1; } message Part {}"),
    "speed_test.proto": service("b", "SpeedTest"),
  });
  expect(out).toContain("No root reaches Frame. ");
  expect(out).toContain("No root was taken from speed_test.proto,");
});

test.each([
  [["--sends", "Down"], { sends: ["Down"], receives: ["Up"] }],
  [["--calls", "Hub"], { calls: ["Hub"], receives: ["Hub"] }],
])("with %j, what comes back is watched too", async (args, roots) => {
  const hub =
    "message Up {} message Down {} service Hub { rpc Open(stream Up) returns (stream Down); }";
  const { protocol } = await initialised({ "p/hub.proto": proto("acme", hub) }, ...args);
  expect(protocol).toEqual({ include: ["p"], ...roots });
});

test("audit follows each release's buf.yaml, and needs no import that is not there", () => {
  const cmd = (fields) =>
    proto("a", `import "far/x.proto"; message Cmd { far.X x = 1; ${fields} }`);
  const repo = folder({
    "buf.yaml": "version: v2\nmodules: [{ path: src/api }]",
    "cmd.proto": cmd(""),
    "src/api/cmd.proto": cmd("bool old = 2;"),
  }).init();
  repo.git("tag", "v1.0.0", repo.commit());
  repo.write({
    "buf.yaml": "version: v2\nmodules: [{ path: api }]",
    "api/cmd.proto": cmd("bool old = 2; bool late = 3;"),
  });
  repo.git("tag", "v1.1.0", repo.commit());
  const { releases } = JSON.parse(repo.capword("audit", "--format", "json").out);
  expect(releases.flatMap(({ findings }) => findings.map(({ use }) => use))).toEqual([
    "a.Cmd.late",
  ]);
});
