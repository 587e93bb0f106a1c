import { describe, expect, test } from "vitest";
import { folder } from "../support/folder.js";
import { filesOf } from "../support/projects.js";
import { isLackNote } from "../support/story.js";

const spec = (fields = "", words = {}, values = "", types = "") => ({
  proto: `enum E { Z = 0; ${values} } message Cmd { E e = 1; ${fields} } ${types}`,
  words,
});

/** The findings on a branch, after the other side has made its own change. */
function findings(side, theirs, ours) {
  const repo = folder().init();
  const commit = (state) => {
    repo
      .write(filesOf({ ...state, ...(side === "a hotfix tag" && { released: "v*" }) }))
      .generate("--against", "none");
    repo.commit();
  };
  commit(spec());
  repo.git("tag", "v1.0.0");
  repo.git("branch", "ours");
  if (side === "a hotfix tag") repo.git("switch", "-q", "--detach");
  commit(theirs);
  if (side === "a hotfix tag") repo.git("tag", "v1.0.1");
  repo.git("switch", "-q", "ours");
  commit(ours);
  return JSON.parse(repo.capword("check", "--format", "json").out).findings.filter(
    (each) => !isLackNote(each),
  );
}

const a = spec("int32 a = 2;", { a: ["Cmd.a"] });

describe.each([
  ["main's tip", /main \(/],
  ["a hotfix tag", /v1\.0\.1 \(/],
])("with %s", (side, label) => {
  // biome-ignore format: one case a row
  test.each([
    ["a number", spec("int32 a = 2; int32 z = 3;", { a: ["Cmd.a", "Cmd.z"] }), spec("int32 b = 2;", { b: ["Cmd.b"] }), /Cmd.b takes the number 2, which in .* is a\..*next free number, 4/s],
    ["a number's type", a, spec("string a = 2;", { a: ["Cmd.a"] }), /differs in its type/],
    ["a reserved number", spec("reserved 2;"), a, /is reserved/],
    ["a number above unlike types", spec("A a = 2;", { a: ["Cmd.a"] }, "", "message A { int32 x = 1; }"), spec("B b = 2;", { b: ["Cmd.b"] }, "", "message B { int32 y = 1; }"), /Cmd.b/],
    ["an enum's number", spec("", { x: ["Cmd.e = X"] }, "X = 1;"), spec("", { y: ["Cmd.e = Y"] }, "Y = 1;"), /E.Y takes the number 1, which in .* is X/],
    ["what lies behind a word", spec("A a = 2;", { a: ["Cmd.a"] }, "", "message A {}"), spec("A a = 2;", { a: ["Cmd.a"] }, "", "message A { int32 more = 1; }"), /fields or values that differ/],
    ["a word's field under another number", a, spec("int32 a = 3;", { a: ["Cmd.a"] }), /have other numbers/],
    ["a word's value under another number", spec("", { x: ["Cmd.e = X"] }, "X = 1;"), spec("", { x: ["Cmd.e = X"] }, "X = 2;"), /have other numbers/],
    ["a word's promise", spec("", { w: { covers: [], means: "It is theirs." } }), spec("", { w: [] }), /already means "It is theirs."/],
    ["a word's covers", spec("int32 a = 2; int32 z = 3;", { a: ["Cmd.a", "Cmd.z"] }), a, /already covers Cmd.a and Cmd.z/],
  ])("%s collides", (_, theirs, ours, expected) => {
    const [finding, ...others] = findings(side, theirs, ours);
    expect([finding.rule, others]).toEqual(["collision", []]);
    expect(finding.message).toMatch(label);
    expect(finding.message + finding.fix).toMatch(expected);
  });

  test.each([
    [false, "exception"],
    [true, "collision"],
  ])("one word's field under two names, with json %s, is %s", (json, rule) => {
    const b = { ...spec("int32 b = 2;", { a: ["Cmd.b"] }), protocol: { sends: ["Cmd"], json } };
    expect(findings(side, a, b).map((each) => each.rule)).toEqual([rule]);
  });

  test("a faithful backport passes, and so does what only the other side has", () => {
    expect(
      findings(side, spec("int32 a = 2; int32 z = 3;", { a: ["Cmd.a"], z: ["Cmd.z"] }), a),
    ).toEqual([]);
  });
});

test("a word that main has not released yet can be mended on a branch", () => {
  const repo = folder().init();
  const commit = (words) => {
    repo.write(filesOf({ ...spec("", words), released: "v*" })).generate();
    repo.commit();
  };
  commit({});
  repo.git("tag", "v1.0.0");
  commit({ monday: [] });
  repo.git("branch", "mend");
  commit({ monday: [], later: [] });
  repo.git("switch", "-q", "mend");
  commit({ monday: { covers: [], means: "It is mended." } });
  expect(repo.capword("check").code).toBe(0);
});

test("a hotfix's word is released for drift, and stays frozen once it is merged under a higher tag", () => {
  const repo = folder().init();
  const write = (words) => repo.write(filesOf({ ...spec("", words), released: "v*" }));
  write({}).generate();
  repo.commit();
  repo.git("switch", "-qc", "hotfix");
  write({ hot: [] }).generate();
  repo.git("tag", "v1.0.1", repo.commit());
  repo.git("switch", "-q", "main");
  repo.git("tag", "v1.1.0", repo.commit());
  repo.commit();
  expect(repo.capwordWith({ input: "id,version,words\na,1.0.1,hot" }, "drift", "-").out).toContain(
    "error[registry-behind]",
  );
  repo.git("merge", "-q", "hotfix");
  expect(repo.capword("check").code).toBe(0);
  expect(write({ hot: { covers: [], means: "It is more." } }).capword("check").out).toMatch(
    /redefined.*v1\.0\.1/s,
  );
});
