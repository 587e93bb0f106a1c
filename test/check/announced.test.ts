// A new word, announced by each form, on what a release has and on what it lacks.
import { expect, test } from "vitest";
import { findingsBetween, project } from "../support/projects.js";

const spec = (isNext, words) => ({
  proto: `import "google/protobuf/any.proto";
    enum Kind { NONE = 0; VM = 1; ${isNext ? "CT = 2;" : ""} }
    enum Bit { ZERO = 0; FAST = 1; ${isNext ? "SLOW = 2;" : ""} }
    message Cmd {} message A {} message B {} message Unlisted { bool up = 1; } message Inner { bool up = 1; }
    message Hello { bool ok = 1; repeated Kind kinds = 2; uint32 named = 3; uint32 raw = 4; string os = 5;
      map<string, string> tags = 6; google.protobuf.Any listed = 7; google.protobuf.Any open = 8;
      ${isNext ? "optional int32 level = 9; Inner inner = 10;" : ""} }`,
  protocol: {
    sends: ["Cmd"],
    receives: isNext ? ["Hello", "Unlisted"] : ["Hello"],
    bits: { "Hello.named": "Bit" },
    embedded: { "Hello.listed": isNext ? ["A", "B"] : ["A"] },
  },
  words,
});
const before = project(spec(false));
const rulesFor = (keys) =>
  findingsBetween(before, project(spec(true, { w: { covers: [], ...keys } })))
    .filter(({ word }) => word === "w")
    .map(({ rule }) => rule);

test.each(["Hello.ok", "Hello.kinds = VM", "Hello.named & FAST", "Hello.listed is A"])(
  "%s is declared, so it needs tightens",
  (announced) => {
    expect(rulesFor({ announced })).toEqual(["widened"]);
    expect(rulesFor({ announced, tightens: "They have it." })).toEqual(["exception", "exception"]);
  },
);

test.each([
  "Hello.raw & 0x4",
  "Hello.raw >= 12",
  "Hello.raw = 12",
  'Hello.os = "linux"',
  'Hello.os ~ "*bsd"',
  'Hello.tags["gpu"]',
  "count(Hello.kinds) > 1",
  "Hello.open is A",
  "Unlisted.up",
])("%s may be sent, so the reviewer is told", (announced) => {
  expect(rulesFor({ announced })).toEqual(["exception"]);
});

test.each([
  "Hello.kinds = CT",
  "Hello.named & SLOW",
  "Hello.listed is B",
  "Hello.level >= 1",
  "Inner.up",
])("%s is new", (announced) => {
  expect(rulesFor({ announced })).toEqual([]);
});
