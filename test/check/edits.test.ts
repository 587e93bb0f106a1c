// Single edits that could misread an old agent, each with its way out.
import { describe, expect, test } from "vitest";
import { findingsBetween, only, project } from "../support/projects.js";
import { base, CT, calls, cmd, lxc, retired } from "./scenarios/protocols.js";

const findings = (before, after) =>
  findingsBetween(project(before), project({ ...before, ...after }));
const errors = (before, after) =>
  findings(before, after)
    .filter(({ severity }) => severity === "error")
    .map(({ rule, word, use }) => [rule, word, use].filter(Boolean).join(" "));
const tightening = (...covers) => ({ covers, tightens: "Old agents must not be sent it." });

describe("a change of type takes nothing from a released word", () => {
  const numbered = cmd().replace("Kind kind", "int32 kind");
  const held = (type) => `message Op { bool x = 1; } message Cmd { ${type} op = 1; }`;
  const mapped = (type) => `message Cmd { ${type} m = 1; }`;
  const api = (request) =>
    `syntax = "proto3"; package t; import "google/protobuf/any.proto"; message Op { bool x = 1; } service Api { rpc Put(${request}) returns (Op); }`;

  // biome-ignore format: one case a row
  describe.each([
    ["an enum's value", { proto: cmd() }, lxc, numbered, [], "Cmd.kind"],
    ["a value in a list", { proto: cmd() }, [only("Cmd.force", CT)], numbered, [only("Cmd.force")], "Cmd.kind"],
    ["an arm in a list", { proto: cmd() }, [only("Cmd.force", "start", "stop")], cmd().replace("Nil stop", "bytes stop"), [only("Cmd.force", "start")], "Cmd.stop"],
    ["a message's contents", { proto: held("Op") }, ["Op.x"], held("bytes"), [], "Cmd.op"],
    ["a map's key", { proto: mapped("map<string, string>") }, ['Cmd.m["a*"]'], mapped("repeated string"), [], "Cmd.m"],
    ["a request's contents", { proto: api("Op"), protocol: calls }, ["Op.x"], api("google.protobuf.Any"), [], "Api.Put"],
  ])("%s", (_, spec, covers, proto, rest, use) => {
    const before = { ...spec, words: { w: covers } };
    const entry = { use, with: "any" };

    test.each([
      ["harmless", { words: { w: rest }, harmless: [entry] }],
      ["a new word", { words: { w: rest, n: tightening(entry) } }],
    ])("under %s", (_, keys) => {
      expect(errors(before, { proto, ...keys })).toContain(`wire-changed w t.${use}`);
    });
  });

  test("a word that is retired gives its use up", () => {
    const words = { lxc: { covers: [], ...retired } };
    expect(errors(base, { proto: numbered, words, harmless: ["Cmd.kind"] })).toEqual([]);
  });

  test("a word that keeps its list or its contents loses nothing", () => {
    const proto = cmd().replace("Nil stop", "bytes stop");
    expect(errors(base, { proto, harmless: ["Cmd.stop"] })).toEqual([]);
    expect(
      errors(
        { proto: held("Op"), words: { w: ["Op.x"] } },
        {
          proto: held("bytes"),
          protocol: { sends: ["Cmd"], embedded: { "Cmd.op": "Op" } },
          words: { w: ["Op.x"], n: ["Cmd.op"] },
        },
      ),
    ).toEqual([]);
  });
});

describe("required", () => {
  const spec = (job, reply = "", keys = {}) => ({
    proto: `syntax = "proto2"; package t; message Job { ${job} } message Reply { ${reply} }
      message Cmd { oneof o { Job a = 1; Job b = 2; } }`,
    protocol: { sends: ["Cmd"], receives: ["Reply"] },
    ...keys,
  });
  const [ID, OPTIONAL, GONE] = ["required int32 id = 1;", "optional int32 id = 1;", "reserved 1;"];
  const id = { use: "Job.id", with: "any" };
  const FLAG = "optional bool f = 2;";

  // biome-ignore format: one case a row
  test.each([
    ["dropped from a command", spec(ID), spec(GONE), ["wire-changed"]],
    ["dropped, with one way in left open", spec(ID), spec(GONE, "", { words: { n: tightening("Cmd.a") } }), ["wire-changed"]],
    ["dropped, behind a new word", spec(ID), spec(GONE, "", { words: { n: tightening("Cmd.a", "Cmd.b") } }), []],
    ["dropped from a reply", spec("", ID), spec("", GONE), []],
    ["made optional under a word", spec(ID), spec(OPTIONAL, "", { words: { n: tightening(id) } }), ["wire-changed t.Job.id"]],
    ["made optional under harmless", spec(ID), spec(OPTIONAL, "", { harmless: [id] }), []],
    ["added to a reply", spec(""), spec("", ID), ["wire-changed t.Reply.id"]],
    ["added to a reply under a word", spec(""), spec("", ID, { words: { n: ["Reply.id"] } }), ["wire-changed t.Reply.id"]],
    ["added to a reply under harmless", spec(""), spec("", ID, { harmless: ["Reply.id"] }), []],
    ["added to a reply, as harmless only at times", spec("", FLAG), spec("", ID + FLAG, { harmless: [{ use: "Reply.id", when: ["Reply.f"] }] }), ["wire-changed t.Reply.id"]],
    ["added to a reply as optional", spec(""), spec("", OPTIONAL), []],
    ["added under a word", spec(""), spec(ID, "", { words: { n: [id] } }), ["tightened n t.Job.id"]],
    ["added under a word that tightens", spec(""), spec(ID, "", { words: { n: tightening(id) } }), []],
    ["added under harmless", spec(""), spec(ID, "", { harmless: [id] }), []],
    ["added, with a word on only some values", spec(""), spec(ID, "", { harmless: [id], words: { n: [{ use: "Job.id < 9", with: "any" }] } }), []],
    ["added as harmless for one command", spec(""), spec(ID, "", { harmless: [only("Job.id", "Cmd.a")] }), ["tightened t.Job.id"]],
  ])("%s", (_, before, after, expected) => {
    expect(errors(before, after)).toEqual(expected);
  });
});

describe("two roots that are renamed at once", () => {
  const spec = ([a, b], inner, other, keys) => ({
    proto: `message Opts { ${inner} } message ${a} { Opts opts = 1; } message ${b} { ${other} }`,
    protocol: { sends: [a, b] },
    words: { w: [`${a}.opts`] },
    ...keys,
  });
  const [OLD, NEW] = [
    ["A", "B"],
    ["X", "Y"],
  ];

  test("pair by shape, so a rename passes and a field cannot slip in", () => {
    const before = spec(OLD, "", "string id = 1;");
    expect(findings(before, spec(NEW, "", "string id = 1;"))).toEqual([]);
    expect(errors(before, spec(NEW, "int32 n = 1;", "string id = 1;", { harmless: NEW }))).toEqual([
      "widened w t.Opts.n",
    ]);
  });

  test("fail where their shapes are alike, unless one goes at a time or a new word covers them", () => {
    const twin = "Opts opts = 1;";
    const before = spec(OLD, "", twin);
    const renamed = (keys) => spec(NEW, "int32 n = 1;", twin, keys);
    expect(errors(before, renamed({ words: { w: [] }, harmless: NEW }))).toEqual([
      "wire-changed",
      "wire-changed",
    ]);
    expect(errors(before, renamed({ words: { w: [], n: NEW } }))).toEqual([]);
    expect(findings(before, spec(["X", "B"], "", twin))).toEqual([]);
  });
});

test("a new word's tightens does not excuse what a shortened harmless list closes", () => {
  const before = { proto: cmd(), harmless: [only("Cmd.force", "start", "stop")] };
  const after = {
    harmless: [only("Cmd.force", "start")],
    words: { n: tightening(only("Cmd.force", "read")) },
  };
  expect(errors(before, after)).toEqual(["tightened t.Cmd.force"]);
});

test("a dropped field is a note where it was sent, and nothing in a reply", () => {
  const spec = (fields) => ({
    proto: `message Cmd { ${fields} } message Reply { ${fields} }`,
    protocol: { sends: ["Cmd"], receives: ["Reply"] },
  });
  expect(findings(spec("int32 id = 1;"), spec("reserved 1;"))).toMatchObject([
    { severity: "note", message: "Cmd lost id, which the platform can no longer send." },
  ]);
});

test("making a reply's field optional is explained as a reply", () => {
  const spec = (label) => ({
    proto: `message Cmd {} message Reply { ${label} int32 n = 1; }`,
    protocol: { sends: ["Cmd"], receives: ["Reply"] },
  });
  expect(findings(spec(""), spec("optional"))).toMatchObject([
    { rule: "wire-changed", message: expect.stringContaining("an old agent leaves out a zero") },
  ]);
});
