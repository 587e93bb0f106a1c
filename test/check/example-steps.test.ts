import { describe, expect, test } from "vitest";
import { describeExample, spellExample } from "../../src/contract/example-spelling.js";
import { formatLock } from "../../src/contract/lock/writer.js";
import { evaluateExample } from "../../src/contract/semantics/examples.js";
import { replaced } from "../support/folder.js";
import { errorOf, findingsBetween, loadFiles } from "../support/projects.js";

const PROTO = `syntax = "proto3"; package t;
message Cmd { bool force = 1; int32 id = 2; oneof action { Nil start = 10; Nil stop = 11; Nil list = 12; } }
message Nil {}
message Reply { string text = 1; }`;

const START = "          - send: { id: 7, start: {} }\n";
const STOP = `          - send: { force: true, stop: {} }
            expect: { text: done }
            effects: [killed 7, freed]
`;
const REGISTRY = `format: 1
protocol: { sends: [Cmd], receives: [Reply] }
words:
  force:
    means: It kills.
    why: Old agents ask.
    covers: [{ use: Cmd.force, with: [stop] }]
    examples:
      - steps:
${START}${STOP}`;

/** Each edit is made in the registry and the proto, wherever it matches. */
function files(...edits) {
  const text = edits.reduce((all, [from, to]) => replaced(all, from, to), `${REGISTRY}\0${PROTO}`);
  const [registry, proto] = text.split("\0");
  return { "capabilities.yaml": registry, "t.proto": proto };
}

const base = loadFiles(files());
const SWAP = [START + STOP, STOP + START];
const exampleIn = ({ contract }) => contract.words.get("force").examples[0];

describe("loading", () => {
  test("the last step is the example, and holds the others", () => {
    const types = { root: "t.Cmd", reply: "t.Reply" };
    expect(exampleIn(base)).toEqual({
      earlier: [{ ...types, send: { 2: 7, 10: {} } }],
      ...types,
      send: { 1: true, 11: {} },
      expect: { 1: "done" },
      effects: ["freed", "killed 7"],
    });
  });

  test("effects are kept as typed, trimmed, sorted and unique", () => {
    const loaded = loadFiles(files(["killed 7, freed", '" b ", 1.50, true, b, "a: 1"']));
    expect(exampleIn(loaded).effects).toEqual(["1.50", "a: 1", "b", "true"]);
  });

  test("one step is a plain example", () => {
    const plain = loadFiles(files([`      - steps:\n${START}`, ""]));
    expect(formatLock(loadFiles(files([START, ""])).contract)).toBe(formatLock(plain.contract));
    expect(exampleIn(plain).earlier).toBeUndefined();
  });

  test("an example needs what any step needs", () => {
    const loaded = loadFiles(files(SWAP));
    expect(evaluateExample(loaded.contract, exampleIn(loaded))).toEqual({
      needs: ["force"],
      uncovered: [],
    });
  });

  // biome-ignore format: one case a row
  test.each([
    ["- steps:", "- send: {}\n        steps:", /:9:9: "send" cannot stand beside "steps"/],
    ["- steps:", "- effects: [a]\n        steps:", /:9:9: "effects" cannot stand beside "steps"/],
    [`steps:\n${START}${STOP}`, "steps: []", /:9:9: "steps" is empty/],
    [`steps:\n${START}${STOP}`, "effects: [a]", /:9:9: This example has no "send" or "steps"/],
    [START, `${START}            steps: []\n`, /:11:13: A step cannot have "steps"/],
    [START, "          - effects: [a]\n", /:10:13: This entry has no "send"/],
    ["effects:", "efects:", /:13:13: Unknown key "efects". Did you mean effects/],
    ["freed", '" "', /:13:33: An item of "effects" is empty/],
    ["freed", '"a\\nb"', /:13:33: An item of "effects" must be one line/],
    ["freed", "freed: 7", /:13:33: An item of "effects" must be text. Put quotes/],
    ["id: 7", "idd: 7", /:10:21: Cmd has no field "idd"/],
    ["id: 7", "force: true", /:10:13: The gate would send this step to no agent/],
    ["force: true, ", "", /:9:9: This example does not need force/],
    [STOP, `${STOP}verify:\n  examples:\n      - steps:\n${STOP}${START}`, /:17:13: This step needs force. Move its example/],
    [STOP, `${STOP}reverse:\n  sends: [Reply]\n  verify: { examples: [{ steps: [{ send: { a: 1 } }, { send: {} }] }] }`, /:16:\d+: Reply has no field "a"/],
  ])("%j as %j is invalid", (from, to, expected) => {
    expect(errorOf(files([from, to]))).toMatch(expected);
  });
});

describe("a released example of several steps", () => {
  const NO_ID = ["int32 id = 2;", "reserved 2;"];
  const NO_START = ["oneof action { Nil start = 10;", "reserved 10; oneof action {"];
  const NONE = [/ {4}examples:[^\0]*/, ""];

  // biome-ignore format: one case a row
  test.each([
    ["with an earlier step edited", [["id: 7", "id: 8"]], ["redefined"]],
    ["with an earlier step that expects more", [[START, `${START}            expect: { text: up }\n`]], ["redefined"]],
    ["with an earlier step that gains an effect", [[START, `${START}            effects: [up]\n`]], ["redefined"]],
    ["with its steps reordered", [SWAP], ["redefined"]],
    ["with a step repeated", [[START, START + START]], ["redefined"]],
    ["with a step dropped", [[START, ""]], ["redefined"]],
    ["joined by its last step alone", [[START, `${START}${STOP}      - steps:\n`]], ["exception"]],
    ["with an effect edited", [["killed 7", "killed 8"]], ["redefined"]],
    ["with an effect added", [["freed", "freed, logged"]], ["redefined"]],
    ["with an effect dropped", [[", freed", ""]], ["redefined"]],
    ["with its effects reordered", [["killed 7, freed", "freed, killed 7, freed"]], []],
    ["under new names", [[/Cmd/g, "Order"], [/\bid\b/g, "guest"], [/start/g, "begin"]], []],
    ["less an earlier step's field that left", [NO_ID, ["id: 7, ", ""]], []],
    ["less that field and an effect", [NO_ID, ["id: 7, ", ""], [", freed", ""]], ["redefined"]],
    ["deleted as that field leaves", [NO_ID, NONE], ["redefined"]],
    ["deleted as an earlier step's command leaves", [NO_START, NONE], ["exception"]],
  ])("%s", (_, edits, expected) => {
    const findings = findingsBetween(base, loadFiles(files(...edits)));
    const ofExamples = findings.filter((finding) => /example/.test(JSON.stringify(finding)));
    expect(ofExamples.map(({ rule }) => rule)).toEqual(expected);
  });

  test("is not outlived while an earlier step still needs the word", () => {
    const [before, after] = [files(SWAP), files(SWAP, NO_ID, NONE)].map(loadFiles);
    expect(findingsBetween(before, after).map(({ rule }) => rule)).toContain("redefined");
  });
});

test("examples that differ only in an earlier step or an effect are all in the lock", () => {
  const more = [START + START + STOP, START + replaced(STOP, "freed", "kept"), START + STOP];
  const { contract } = loadFiles(files([STOP, [STOP, ...more].join("      - steps:\n")]));
  expect(JSON.parse(formatLock(contract)).words[0].examples).toHaveLength(3);
});

test("an example is spelled and described with all its steps and effects", () => {
  const spelled = spellExample(base.contract, exampleIn(base));
  expect(spelled).toEqual({
    steps: [
      { send: { id: 7, start: {} } },
      { send: { force: true, stop: {} }, expect: { text: "done" }, effects: ["freed", "killed 7"] },
    ],
  });
  expect(describeExample(spelled, (text) => `<${text}>`)).toBe(
    '<{ id: 7, start: {} }>, then <{ force: true, stop: {} }> is answered with <{ text: done }> and has the effects <"freed"> and <"killed 7">',
  );
});
