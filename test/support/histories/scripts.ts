// The lists of steps that are played: random ones for each kind of team, and some fixed openings.
import fc from "fast-check";
import { BREAKING } from "./edits.js";

const LINES = { branch: 4, switch: 3, merge: 3, squash: 1, rebase: 2, backport: 5, tagEarlier: 1 };
const ADDS = { add: 8, extend: 1, rename: 1, retire: 2, move: 1, stale: 2, clone: 2 };
const REPLACES = { drop: 1, retypeUnderWord: 1, forget: 1 };
const BREAKS = Object.fromEntries(Object.keys(BREAKING).map((name) => [name, 1]));

/** How often each kind of team takes each step. All but the reckless one must stay green. */
const TEAMS = {
  "one line": { ...ADDS, ...REPLACES, forget: 3, mishap: 1, tag: 6 },
  "many lines": { ...ADDS, ...LINES, tag: 8 },
  reckless: {
    ...{ ...ADDS, ...REPLACES, ...BREAKS, ...LINES },
    ...{ widen: 2, retype: 2, retypePart: 3, bringBack: 3, revert: 6, gone: 2, tag: 12 },
  },
};

/** A step makes its choices by its `rolls`, so it still means something if others are left out. */
export function scripts(team, length) {
  const step = fc.record({
    name: fc.oneof(
      ...Object.entries(TEAMS[team]).map(([name, weight]) => ({
        arbitrary: fc.constant(name),
        weight,
      })),
    ),
    rolls: fc.array(fc.nat(5039), { minLength: 12, maxLength: 12 }),
  });
  return fc.noBias(fc.array(step, { minLength: length, maxLength: length }));
}

// With no rolls, a step takes its first choice: `hotfix` starts at the first release, `switch` goes
// to main, `backport` takes the newest word, and `clone` takes one branch.
const [tag, hotfix, toMain, merge, backport, clone] = [
  "tag",
  "hotfix",
  "switch",
  "merge",
  "backport",
  "clone",
].map((name) => ({ name }));
const write = (what, tables, spoil) => ({ name: "write", what, tables, spoil });

const flag = (word, field, arms) => ({
  types: { [field]: "bool" },
  words: { [word]: [{ field, with: arms }] },
});
const command = (word, field, sign) => ({
  types: { [field]: "arm" },
  words: { [word]: [{ field }] },
  announced: sign ? { [word]: sign } : {},
});
const part = (field, member, type) => ({
  members: { [`${field}.${member}`]: { field, member, type } },
});

/**
 * Beginnings that chance seldom finds, released by tags. `ends` is the verdict after the last
 * step, and `logs` has lines that the log must have.
 */
export const OPENINGS = {
  "two types share a last name": {
    team: "reckless",
    ends: "red",
    steps: [
      tag,
      hotfix,
      write("w1 covers a string in In4.Options", {
        ...part(4, 2, "string"),
        words: { w1: [{ field: 4, member: 2 }] },
      }),
      tag,
      toMain,
      write("that number in In3.Options changes its type, as harmless", {
        ...part(3, 2, "uint32"),
        harmless: { 3.2: { field: 3, member: 2, why: "It is only ever 0 or 1." } },
      }),
      tag,
      merge,
      write("the string becomes a number", part(4, 2, "uint32")),
    ],
  },
  "a release's lock lacks a word": {
    team: "reckless",
    ends: "red",
    steps: [
      tag,
      write("w1 covers a flag", flag("w1", 5, [100]), "left"),
      tag,
      write("widen w1", flag("w1", 5, [100, 101])),
    ],
  },
  "a clone lacks a hotfix": {
    team: "reckless",
    ends: "red",
    logs: ["clone main with --single-branch"],
    steps: [
      tag,
      hotfix,
      write("w1 covers a flag", flag("w1", 5, [100])),
      tag,
      toMain,
      write("w1 covers it for more commands", flag("w1", 5, [100, 101])),
      clone,
    ],
  },
  "a backport lacks a command, and gets it later": {
    team: "many lines",
    ends: "green",
    logs: ["side1: backport w2 without Cmd.f103_a", "side1: backport w1; complete w2"],
    steps: [
      tag,
      write("w1 covers a command", command("w1", 103)),
      write("w2 covers a flag, for that one too", flag("w2", 5, [100, 103])),
      tag,
      hotfix,
      backport,
      tag,
      backport,
      tag,
      toMain,
    ],
  },
  "a backport lacks a command that no word guards": {
    team: "reckless",
    ends: "red",
    logs: ["side1: backport w1 without Cmd.f103_a"],
    steps: [
      tag,
      write("a command is harmless", {
        types: { 103: "arm" },
        harmless: { 103: { field: 103, why: "An agent may ignore it." } },
      }),
      write("w1 covers a flag, for that one too", flag("w1", 5, [100, 103])),
      tag,
      hotfix,
      backport,
      tag,
      toMain,
    ],
  },
  "a word takes a bit that a release declares": {
    team: "reckless",
    ends: "red",
    steps: [tag, write("w1 takes the bit", command("w1", 103, { by: "bit", number: 1 }))],
  },
  "a word takes a value that a release declares": {
    team: "reckless",
    ends: "red",
    steps: [tag, write("w1 takes the value", command("w1", 103, { by: "value", number: 1 }))],
  },
  "a hotfix's level passes main's": {
    team: "reckless",
    ends: "red",
    steps: [
      write("w1 comes at level 5", command("w1", 103, { by: "level", number: 5 })),
      tag,
      write("w2 comes at level 6", command("w2", 104, { by: "level", number: 6 })),
      tag,
      hotfix,
      write("w3 comes at level 7", command("w3", 105, { by: "level", number: 7 })),
    ],
  },
};
