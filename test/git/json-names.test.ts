// In JSON, a deleted name stays taken while a release has it.
import { expect, test } from "vitest";
import { story, TAGS } from "../support/story.js";

const state = (body, json = true) => ({
  proto: `message Cmd { string url = 1; ${body} }`,
  protocol: { sends: ["Cmd"], ...(json && { json }) },
});
const mode = (values) => `Mode mode = 2; enum Mode { NONE = 0; ${values} }`;
const covered = (base, use) => ({ ...base, words: { w: [use] } });
const errors = async (s, next) =>
  (await s.findings(next))
    .filter(({ severity }) => severity === "error")
    .map(({ rule, message }) => `${rule}: ${message.split(/(?<=\.)\s/)[0]}`)
    // A release is named with its commit id, which varies.
    .map((sentence) => sentence.replace(/ \(\w+\)/, ""));

async function released(...states) {
  const s = story(TAGS);
  for (const [index, each] of states.entries()) await s.release(`v${index + 1}.0.0`, each);
  return s;
}

test("a deleted field's name is taken until its release is gone", async () => {
  const s = await released(state("bool dry_run = 2;"), state("reserved 2;"));
  const adding = (name, options = "") =>
    covered(state(`reserved 2; bool ${name} = 3 ${options};`), `Cmd.${name}`);
  expect(await errors(s, adding("dry_run"))).toEqual([
    'wire-changed: Cmd.dry_run takes the name "dry_run", which number 2 has in v1.0.0.',
  ]);
  expect(await errors(s, adding("plan", '[json_name = "dryRun"]'))).toEqual([
    'wire-changed: Cmd.plan takes the name "dryRun", which number 2 has in v1.0.0.',
  ]);
  expect(await errors(s, adding("plan"))).toEqual([]);
  const gone = { "v1.0.0": "Nobody runs it." };
  expect(await errors(s, { ...adding("dry_run"), gone })).toEqual([]);

  // A third release that is forced in does not settle it, and deleting the field mends it.
  await s.release("v3.0.0", adding("dry_run"), "none");
  expect(await s.errors()).toEqual(["wire-changed"]);
  const words = { w: { retired: "Its field is deleted.", since: "3.0.0" } };
  expect(await errors(s, { ...state("reserved 2, 3;"), words })).toEqual([]);
});

test("so is a deleted enum value's", async () => {
  const s = await released(state(mode("FAST = 1;")), state(mode("reserved 1;")));
  expect(await errors(s, covered(state(mode("reserved 1; FAST = 2;")), "Cmd.mode = FAST"))).toEqual(
    ['wire-changed: t.Cmd.Mode.FAST takes the name "FAST", which number 1 has in v1.0.0.'],
  );
});

test("a name that moves in one change is one error", async () => {
  const s = await released(state("bool force = 2;"));
  expect(await errors(s, state("reserved 2; bool force = 3;"))).toEqual([
    "wire-changed: Cmd.force moved from number 2 to 3.",
  ]);
});

test("a hotfix's name is taken on main", async () => {
  const s = await released(state(""));
  s.git("switch", "-qc", "hotfix");
  await s.release("v1.0.1", covered(state("bool force = 2;"), "Cmd.force"));
  s.git("switch", "-q", "main");
  expect(await errors(s, { ...state("bool force = 3;"), words: { other: ["Cmd.force"] } })).toEqual(
    ['wire-changed: Cmd.force takes the name "force", which number 2 has in v1.0.1.'],
  );
});

test("without protocol.json, a deleted name is free", async () => {
  const s = await released(state("bool force = 2;", false), state("reserved 2;", false));
  const next = covered(state("reserved 2; bool force = 3;", false), "Cmd.force");
  expect(await errors(s, next)).toEqual([]);
});
