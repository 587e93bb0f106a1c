import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { add } from "../../src/add/add.js";
import { generate } from "../../src/check/generate.js";
import { BIN, folder } from "../support/folder.js";

const REGISTRY = "capabilities.yaml";
const PROSE = ["--means", "It does.", "--why", "It did not.", "--covers", "[]"];
const empty = () => folder({ [REGISTRY]: "format: 1\noutputs: { typescript: caps.ts }\n" });
const wordsOf = (project) => Object.keys(parse(project.read(REGISTRY)).words).sort();

test("of runs at once, every word lands, and a word that is added twice fails once", async () => {
  const project = empty();
  const runs = [..."abcdd"].map((word) => ["add", word, ...PROSE]).concat([["generate"]]);
  const exits = await Promise.all(
    runs.map((args) =>
      once(spawn(process.execPath, [BIN, ...args], { cwd: project.path, stdio: "ignore" }), "exit"),
    ),
  );
  expect(exits.map(([code]) => code).sort()).toEqual([0, 0, 0, 0, 0, 2]);
  expect([wordsOf(project), project.capword("check").code]).toEqual([[..."abcd"], 0]);
  expect(readdirSync(project.path).filter((name) => name.startsWith("."))).toEqual([]);
});

test("a generate that is overtaken does not write the older registry's outputs", async () => {
  const project = empty();
  const running = generate({ cwd: project.path });
  project.capword("add", "late", ...PROSE);
  await running;
  expect(project.read("caps.ts")).toContain('"late"');
});

test("an open question blocks no other run, and is not asked again", async () => {
  const project = empty();
  const codes = [];
  const ask = async () => {
    codes.push(project.capword("add", "other", ...PROSE).code);
    return "It does.";
  };
  await add("slow", { cwd: project.path, why: "It did not.", covers: ["[]"], ask });
  expect([codes, wordsOf(project)]).toEqual([[0], ["other", "slow"]]);
});

test("what a killed run left does not block the next", () => {
  const project = empty();
  const left = `.${REGISTRY}.writing`;
  mkdirSync(join(project.path, left));
  const then = new Date(Date.now() - 2000);
  utimesSync(join(project.path, left), then, then);
  expect([project.capword("add", "w", ...PROSE).code, project.has(left)]).toEqual([0, false]);
});
