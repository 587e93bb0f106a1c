import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLock } from "../../src/contract/lock/reader.js";
import { sharedEnds } from "../../src/contract/lock/shared-ends.js";
import { readWithShelf, shelfOf } from "../../src/contract/lock/shelf.js";
import { SECTION } from "../../src/contract/lock/writer.js";
import { at, ROOT } from "../support/folder.js";

const LOCKS = ["test/lock/format-1.lock", "test/lock/format-2.lock", "capabilities.lock"].map(
  (path) => at(ROOT).read(path),
);

/** A shelf that has seen this lock. */
function stocked(text) {
  const shelf = shelfOf(parseLock(text, "a.lock"));
  parseLock(text, "a.lock", shelf);
  return shelf;
}

function outcome(text, shelf) {
  try {
    const contract = parseLock(text, "a.lock", shelf);
    // Two maps are equal in any order.
    const order = [contract.words, contract.messages, contract.enums].map((map) => [...map.keys()]);
    return { contract, order };
  } catch (error) {
    return { error: error.message };
  }
}

test.each([0, 1, 2])("two locks share all but the items that differ (%i)", (index) => {
  const text = LOCKS[index];
  const shelf = stocked(text);
  const one = readWithShelf(text, shelf);
  const other = readWithShelf(
    text.replace(/(\n {2}"messages": .*?"number":\d+,"name":")/s, "$1renamed_"),
    shelf,
  );
  const differing = (key) =>
    [...one[key].keys()].filter((name) => one[key].get(name) !== other[key].get(name));
  expect(["words", "messages", "enums"].map((key) => differing(key).length)).toEqual([0, 1, 0]);
});

test("an edited lock gives the same contract, or the same error, with a shelf as without", () => {
  const counts = { sound: 0, damaged: 0 };
  const place = fc.noBias(fc.nat(999_999)).map((each) => each / 1e6);
  const EDITS = [
    (lines, at) => lines.toSpliced(at, 1),
    (lines, at, from) => lines.toSpliced(at, 0, lines[from]),
    (lines, at, from) => lines.toSpliced(at, 0, ...lines.slice(from, from + 1 + (at % 12))),
    (lines, at) => lines.with(at, lines[at].replace(/\d+/, "7")),
    (lines, at) => lines.with(at, lines[at].replace(/: ?"/, "$&x")),
    (lines, at) => lines.with(at, lines[at].replace(/^ {2}/, "")),
    (lines, at) => lines.with(at, `  ${lines[at]}`),
    // A key of `reverse` at the indent of the top level.
    (lines) => lines.map((line) => line.replace(/^ {2}( {2}"(words|enums)")/, "$1")),
  ];
  const edit = fc.tuple(fc.constantFrom(...EDITS), place, place);
  fc.assert(
    fc.property(
      fc.constantFrom(...LOCKS),
      fc.array(edit, { minLength: 1, maxLength: 2 }),
      (text, changes) => {
        const edited = changes
          .reduce(
            (lines, [change, ...places]) =>
              change(lines, ...places.map((each) => Math.floor(each * lines.length))),
            text.split("\n"),
          )
          .join("\n");
        const [shelf, wanted] = [stocked(text), outcome(edited)];
        expect(outcome(edited, shelf)).toEqual(wanted);
        expect(outcome(text, shelf)).toEqual(outcome(text));
        counts[wanted.error ? "damaged" : "sound"]++;
      },
    ),
    { seed: 1, numRuns: 600 },
  );
  expect(Math.min(counts.sound, counts.damaged)).toBeGreaterThan(100);
});

test("a shelved message is refused in a lock that lacks a type which it names", () => {
  const text = LOCKS[2];
  const without = text.replace(/\n {2}"enums": \[.*?\n {2}\]/s, '\n  "enums": []');
  expect(outcome(without, stocked(text)).error).toContain("that it does not hold");
});

test("a section's shared ends and its middle are the whole of it, whatever came before", () => {
  const texts = fc.array(fc.constantFrom("a", "b", "ab", "ba"), { maxLength: 6 });
  const runOf = (all) => ({
    body: all.join(SECTION.between),
    items: all.map((text) => ({ text })),
  });
  const textsOf = (items) => items.map(({ text }) => text);
  fc.assert(
    fc.property(texts, texts, (was, is) => {
      const { head, middle, tail } = sharedEnds(runOf(is).body, runOf(was));
      expect([...textsOf(head), ...middle, ...textsOf(tail)]).toEqual(is);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(sharedEnds(runOf([..."abXcd"]).body, runOf([..."abcd"])).middle).toEqual(["X"]);
});
