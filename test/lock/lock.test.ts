import { expect, test } from "vitest";
import { parseLock } from "../../src/contract/lock/reader.js";
import { formatLock } from "../../src/contract/lock/writer.js";
import { at, ROOT, replaced } from "../support/folder.js";

// Written by the first release. It must open, whole, for ever: never edit it.
const FORMAT_1 = at(ROOT).read("test/lock/format-1.lock").replaceAll("\r\n", "\n");

test("a format 1 lock with every kind of fact opens whole, and is written in the newest", () => {
  expect(formatLock(parseLock(FORMAT_1, "a.lock"))).toBe(
    replaced(FORMAT_1, '"format": 1', '"format": 3'),
  );
});

// As frozen as the first. It has `external`, `gone` and examples.
const FORMAT_2 = at(ROOT).read("test/lock/format-2.lock").replaceAll("\r\n", "\n");

test("a format 2 lock opens whole", () => {
  expect(formatLock(parseLock(FORMAT_2, "a.lock"))).toBe(
    replaced(FORMAT_2, '"format": 2', '"format": 3'),
  );
});

// It has `oldest`, `json`, `serves`, masks, validation rules, a use of a bool's value, steps and effects.
const FORMAT_3 = at(ROOT).read("test/lock/format-3.lock").replaceAll("\r\n", "\n");

test("a format 3 lock opens whole", () => {
  expect(formatLock(parseLock(FORMAT_3, "a.lock"))).toBe(FORMAT_3);
});

test.each([
  ['"send":{"1":2}', '"send":{"99":2}', /^a.lock:\d+: An example of w does not fit/],
  ['["started"]', '["a\\nb"]', /^a.lock:\d+: The lock is damaged at .*effects/],
  ['"earlier":[{', '"earlier":[{"earlier":[],', /^a.lock:\d+: The lock is damaged at .*earlier/],
])("a step with %s as %s is refused", (from, to, expected) => {
  expect(() => parseLock(replaced(FORMAT_3, from, to), "a.lock")).toThrow(expected);
});

test.each([
  ['"root":"t.Cmd"', '"root":"t.Gone"'],
  ['"send":{"1"', '"send":{"99"'],
  ['"18446744073709551615"', '"many"'],
  ['"reply":"t.Reply"', '"reply":"t.Gone"'],
])("an example with %s as %s is refused", (from, to) => {
  expect(() => parseLock(replaced(FORMAT_2, from, to), "a.lock")).toThrow(
    /^a.lock:\d+: An example of lxc does not fit/,
  );
});

// biome-ignore format: one case a row
test.each([
  ['"format": 1', '"format": 12', /^a.lock:3: This lock has format 12.*Upgrade capword/],
  ['"format": 1', '"format": 0', /^a.lock:3: The lock is damaged at format/],
  ['  "calls"', '<<<<<<< HEAD\n  "calls"', /^a.lock:7: The lock has a merge conflict marker/],
  ['"calls"', "calls", /^a.lock:7: The lock is not valid JSON/],
  ['"covers"', '"cover"', /^a.lock:\d\d: The lock is damaged at words.0.covers/],
  ['"label":"', '"label":"x', /The lock is damaged at messages.\d+.fields/],
  ['"label":', '"other":1,"label":', /The lock is damaged at messages.\d+.fields/],
  ['"label":', '"oneof":1,"label":', /The lock is damaged at messages.\d+.fields/],
  ['"name": "t.Op"', '"name": "t.Gone"', /refers to a part of "t.Op" that it does not hold/],
  ['"arms":[10]', '"arms":[99]', /refers to a part of "t.Cmd"/],
])("%s as %s is refused", (from, to, expected) => {
  expect(() => parseLock(replaced(FORMAT_1, from, to), "a.lock")).toThrow(expected);
});
