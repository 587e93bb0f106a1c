// What diff and check show of one pull request, where others have been merged since the last tag.
import { expect, test } from "vitest";
import { folder } from "../support/folder.js";

const YAML = "capabilities.yaml";
const word = (name, more = "") =>
  `  ${name}: { means: It stops a guest., why: It would not., covers: []${more} }\n`;
const json = (repo, ...args) => JSON.parse(repo.capword(...args, "--format", "json").out);
const generated = (repo) => {
  expect(repo.capword("generate")).toMatchObject({ code: 0, err: "" });
  return repo;
};
const harmless = (repo, name, number) =>
  repo
    .edit("t.proto", "}", `bool ${name} = ${number}; }`)
    .edit(YAML, "harmless:\n", `harmless:\n  - { use: Cmd.${name}, why: Only logged. }\n`);

/** v1 has `old`. Main has since gained the word `merged` and a harmless field. */
function branch(released = "v*") {
  const repo = folder({
    "t.proto": 'syntax = "proto3"; message Cmd { bool id = 1; }',
    [YAML]: `format: 1\nreleased: ${released}\nprotocol: { sends: [Cmd] }\nharmless:\n  - { use: Cmd.id, why: An id. }\nwords:\n${word("old")}${word("spent")}`,
  }).init();
  repo.capword("generate", "--against", "none");
  repo.commit();
  repo.git("tag", "v1");
  repo.git("branch", "stable");
  generated(
    harmless(repo, "trace", 2).edit(YAML, "words:\n", `words:\n${word("merged")}`),
  ).commit();
  repo.git("checkout", "-qb", "work");
  return repo;
}

test.each(["v*", "{ branch: stable, history: false }"])(
  "with released: %s, only this branch's changes show",
  (released) => {
    const repo = harmless(branch(released), "span", 3)
      .edit(YAML, "words:\n", `words:\n${word("mine")}`)
      .edit(YAML, "merged: { means: It stops", "merged: { constant: HALT, means: It <b>halts");
    generated(repo).commit();
    expect(json(repo, "diff")).toMatchObject({
      against: expect.stringMatching(/^main /),
      errors: [],
      exceptions: [{ use: "Cmd.span" }],
      words: [{ word: "mine" }],
      verdicts: [{ use: "Cmd.span" }],
      edits: [{ fact: "Means" }, { word: "merged", fact: "Constant", after: "HALT" }],
    });
    expect(repo.capword("diff").out).toContain("merged, Means: It [-stops-] {+<b>halts+} a guest.");
    expect(repo.capword("diff", "--format", "markdown").out).toContain(
      "It <del>stops</del> <ins>&lt;b&gt;halts</ins> a guest.",
    );
    for (const format of ["text", "markdown", "github"]) {
      const { out } = repo.capword("check", "--format", format);
      expect(out).toContain(
        "No errors, 1 note. Not shown: 1 note that the merge base already had.",
      );
      expect(out).not.toContain("Cmd.trace");
    }
    expect(json(repo, "check").findings.map(({ use, merged }) => [use, merged])).toEqual([
      ["Cmd.span", undefined],
      ["Cmd.trace", true],
    ]);
  },
);

test("a merged note is shown again once the branch edits its subject, as is a new `gone`", () => {
  const repo = branch().edit(YAML, "Only logged.", "Unread.");
  expect(json(generated(repo), "diff").exceptions).toMatchObject([{ use: "Cmd.trace" }]);
  repo.edit(YAML, "words:", "gone: { v1: Nobody runs it. }\nwords:");
  expect(repo.capword("check").out).toContain("v1 is called gone");
});

test("a push with no pull request folds nothing, and the next branch does", () => {
  const repo = branch();
  repo.git("checkout", "-q", "main");
  expect(repo.capword("check").out).toContain("Cmd.trace");
  repo.git("checkout", "-q", "work");
  repo.write({ "other.txt": "" }).commit();
  expect(repo.capword("check").out).not.toContain("Cmd.trace");
});

test("diff has the errors of check, although the branch did not cause them", () => {
  const repo = branch();
  const rules = () => json(repo, "diff").errors.map(({ rule }) => rule);
  repo.edit(YAML, word("merged"), "");
  expect(json(repo, "diff")).toMatchObject({ removed: ["merged"], errors: [{ rule: "stale" }] });
  repo.edit(YAML, "old: { means: It stops", "old: { means: It starts").commit();
  repo.git("branch", "-f", "main");
  expect(rules()).toEqual(["redefined"]);
});

test("--to gives release notes", () => {
  const repo = branch()
    .edit(YAML, word("old"), word("old", ', broken: { "1.0.0": It hangs. }'))
    .edit(
      YAML,
      word("spent"),
      "  spent: { means: It stops a guest., why: It would not., retired: All have it. }\n",
    );
  generated(repo).commit();
  expect(repo.capword("diff").out).toMatch(
    /Edited words:\s+old, Broken in: .*\s+Retired words:\s+spent, Retired: \{\+All have it.\+\}/,
  );
  expect(repo.capword("diff", "v1", "v2")).toMatchObject({
    code: 2,
    err: expect.stringContaining("Did you mean `capword diff --against v1 --to v2`?"),
  });
  repo.git("tag", "v2");
  repo.edit(YAML, "words:\n", `words:\n${word("later")}`);
  expect(repo.capword("diff", "--against", "v1", "--to", "v2").out).toBe(
    [
      "### New words\n\n- `merged`: It stops a guest.\n",
      "### Retired words\n\n- `spent`: All have it.\n",
      "### Broken words\n\n- `old` in `1.0.0`: It hangs.\n",
    ].join("\n"),
  );
  expect(repo.capword("diff", "--to", "v2").err).toContain("--to v2 needs --against");
  expect(repo.capword("diff", "--against", "v1", "--to", "v9")).toMatchObject({
    code: 2,
    err: expect.stringContaining("--to v9: there is no such git ref"),
  });
});

test("a merged `tightens` is shown again when its word takes in another released field", () => {
  const repo = folder({
    "t.proto": 'syntax = "proto3"; message Cmd { bool a = 1; bool b = 2; }',
    [YAML]: "format: 1\nreleased: v*\nprotocol: { sends: [Cmd] }\nwords: {}\n",
  }).init();
  repo.capword("generate", "--against", "none");
  repo.commit();
  repo.git("tag", "v1");
  const tight = word("w", ", tightens: Nobody sends it.").replace("[]", "[Cmd.a]");
  generated(repo.edit(YAML, "words: {}\n", `words:\n${tight}`)).commit();
  repo.git("checkout", "-qb", "work");
  repo.write({ "other.txt": "" }).commit();
  expect(json(repo, "diff").exceptions).toEqual([]);
  generated(repo.edit(YAML, "[Cmd.a]", "[Cmd.a, Cmd.b]"));
  expect(json(repo, "diff").exceptions).toMatchObject([{ rule: "exception", word: "w" }]);
});
