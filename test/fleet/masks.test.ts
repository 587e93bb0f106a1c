import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { check, drift } from "../../src/api/index.js";
import { folder } from "../support/folder.js";

const word = (name, announced) =>
  `  ${name}: { means: It works., why: It does not., covers: []${announced ? `, announced: ${announced}` : ""} }\n`;
const REGISTRY = `format: 1
protocol: { sends: [Cmd], receives: [Hello] }
released: v*
words:
${word("many", "Hello.level >= 12")}${word("one", "Hello.capabilities & 0x1")}${word("two", "Hello.capabilities & 0x2")}`;
const repo = folder({
  "capabilities.yaml": REGISTRY,
  "a.proto":
    'syntax = "proto3"; message Cmd {} message Hello { uint64 capabilities = 1; uint32 level = 2; }',
}).init();
repo.generate();
repo.commit();
repo.git("tag", "v1.0.0");

const ask = (text, options) =>
  drift(["-"], { cwd: repo.path, stdin: Readable.from([Buffer.from(text)]), ...options });
const lacking = async (text, options) =>
  (await ask(text, options)).retire.lacking.map(({ id }) => id);

test("a stored mask or level is read through announced", async () => {
  const masks = "id,version,capabilities\na,1,3\nb,1,1\nc,1,0x2\nd,1,0\ne,1,-2\nf,1,two";
  expect(await lacking(masks, { retire: "two" })).toEqual(["b", "d"]);
  const levels = '{"id":"a","version":"1","level":11}\n{"id":"b","version":"1","level":12}';
  expect(await lacking(levels, { retire: "many", columns: { words: "level" } })).toEqual(["a"]);
});

test.each([
  ["3", { retire: "many" }, "3 is read as Hello.capabilities, which does not announce many."],
  ["3", { columns: { words: "words" } }, "3 could be Hello.level or Hello.capabilities."],
  ["9007199254740993", {}, "is not an exact whole number."],
  ['"18446744073709551616"', {}, "does not fit in Hello.capabilities."],
])("%s with %j is refused", async (number, options, message) => {
  const record = `{"id":"a","version":"1","words":${number}}`;
  await expect(ask(record, options)).rejects.toThrow(message);
});

test("new words with no announced are offered bits that no release has taken", async () => {
  repo.git("switch", "-q", "-c", "hotfix");
  repo.edit("capabilities.yaml", "words:\n", `words:\n${word("fix", "Hello.capabilities & 0x4")}`);
  repo.generate();
  repo.commit();
  repo.git("tag", "v1.0.1");
  repo.git("switch", "-q", "-c", "work", "main");
  repo.edit("capabilities.yaml", "words:\n", `words:\n${word("gpu")}${word("tpu")}`);
  const { findings } = await check({ cwd: repo.path });
  const offers = findings.filter(({ rule }) => rule === "unannounced");
  expect(offers.flatMap(({ fixes }) => fixes[0].edits)).toEqual([
    { kind: "set", path: ["words", "gpu", "announced"], value: "Hello.capabilities & 0x8" },
    { kind: "set", path: ["words", "tpu", "announced"], value: "Hello.capabilities & 0x10" },
  ]);
});

test("an agent that oldest turns away is not ready, whatever it announces", async () => {
  repo.edit("capabilities.yaml", "format: 1", "format: 1\noldest: 1.4.0");
  const fleet = "id,version,words\na,1.4.0,3\nb,1.3.0,3\nc,nightly,3";
  const { ok, rollout } = await ask(fleet, { words: ["two"], min: 50 });
  expect([ok, rollout.ready]).toEqual([false, 1]);
  expect(rollout.lacking.map(({ lacks }) => lacks[0].cause)).toEqual(["outdated", "outdated"]);
});
