// What a line of releases holds the working tree to. The history is data here, with no repository.
import { expect, test } from "vitest";
import { announcedCollisions } from "../../src/check/compare/announced-collisions.js";
import { judgeHistory } from "../../src/check/history/findings.js";
import { only, project, released } from "../support/projects.js";

/** A release of this state, after `parent`. */
function release(state, parent, keys = {}) {
  const contract = released(project(state));
  const bit = parent ? parent.bit << 1n : 1n;
  const name = `v${bit}`;
  return {
    name,
    label: name,
    commit: name,
    contract: () => contract,
    built: () => contract,
    parents: parent ? [parent] : [],
    line: "this",
    goneBy: [],
    bit,
    ancestors: bit - 1n,
    ...keys,
  };
}

const lineTo = (last) => [...last.parents.flatMap(lineTo), last];

function errors(last, state) {
  const history = {
    releases: lineTo(last),
    nearest: [last],
    atHead: [],
    runningTags: [],
    gone: [],
    everyLock: () => [],
    tip: () => undefined,
    originOf: () => undefined,
  };
  return judgeHistory(project(state), history)
    .filter(({ severity }) => severity === "error")
    .map(({ rule, word }) => `${rule} ${word}`);
}

const flag = (commands, words) => ({
  proto: "message Cmd { bool f = 1; oneof o { bool start = 2; bool stop = 3; } }",
  words: { w: [only("Cmd.f", ...commands)], ...words },
});
const [NARROW, WIDE] = [flag(["stop"]), flag(["start", "stop"])];

test("a fault is told against the running release, and not against a gone one after it", () => {
  const pulled = release(flag(["stop"], { x: [] }), release(NARROW), { goneBy: ["v2"] });
  expect(errors(pulled, WIDE)).toEqual(["widened w"]);
});

test("a word that another line widened is still held to the release before the fork", () => {
  const fork = release(NARROW, release(NARROW), { draftOf: release(WIDE) });
  expect(errors(fork, WIDE)).toEqual(["widened w"]);
});

test("a fault in one field excuses none in another", () => {
  const both = "message Cmd { bool a = 1; bool b = 2; }";
  const v1 = release({ proto: "message Cmd { bool a = 1; }" });
  const forced = release({ proto: both, words: { w: ["Cmd.a"] }, harmless: ["Cmd.b"] }, v1);
  const words = { w: { covers: ["Cmd.a"], tightens: "All have it." }, n: ["Cmd.b"] };
  expect(errors(forced, { proto: both, words })).toEqual(["tightened n"]);
});

const roots = (sends, covers, harmless) => ({
  proto: "message Cmd { bool b = 1; } message Other { bool a = 1; }",
  protocol: { sends },
  words: { w: covers },
  harmless,
});
const restored = (covers) => roots(["Cmd", "Other"], covers, ["Other"]);
const dropped = () => release(roots(["Cmd"], []), release(restored(["Other.a"])));

test("a restored root lets its word grow nowhere else", () => {
  expect(errors(dropped(), restored(["Other.a", "Cmd.b"]))).toContain("widened w");
});

test("a root that was restored by force, without its word, keeps main red", () => {
  expect(errors(release(restored([]), dropped()), restored([]))).toEqual(["narrowed w"]);
});

test.each([
  ["on a type that is renamed here", "Hi", { x: "Hi.a" }, ["x"]],
  ["by a word that has another there", "Hello", { w: "Hello.a" }, ["w"]],
])("another line's announcement is not taken %s", (_, type, ours, expected) => {
  const contract = (name, uses) =>
    project({
      proto: `message Cmd {} message ${name} { bool a = 1; bool b = 2; }`,
      protocol: { sends: ["Cmd"], receives: [name] },
      words: Object.fromEntries(
        Object.entries(uses).map(([word, announced]) => [word, { covers: [], announced }]),
      ),
    }).contract;
  const other = { label: "v1.1", contract: contract("Hello", { hot: "Hello.a", w: "Hello.b" }) };
  const taken = announcedCollisions(other, () => true, undefined, contract(type, ours));
  expect(taken.map(({ word }) => word)).toEqual(expected);
});
