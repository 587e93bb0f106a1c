import { format } from "prettier";
import { expect, test } from "vitest";
import { render } from "../../src/api/index.js";
import { visible } from "../../src/base/phrases.js";
import { rendered } from "../support/markdown.js";
import { only, project } from "../support/projects.js";
import { PROSE } from "../support/prose.js";

const reference = (spec) =>
  rendered(render(project({ ...spec, outputs: { markdown: "a.md" } }))[0].text);

test("a flag's table gives a word, no word or refused for each command and value", () => {
  const { rows } = reference({
    proto:
      "enum K { Z = 0; VM = 1; CT = 2; } message Cmd { K k = 1; bool f = 2; oneof o { int32 a = 3; int32 b = 4; int32 c = 5; } }",
    words: { ct: [only("Cmd.k = CT", "a", "c")], c: ["Cmd.c"], f: [only("Cmd.f", "Cmd.k = VM")] },
    harmless: [only("Cmd.k = VM", "a", "b")],
    agents: { sim: { announces: ["c", "f"], declines: { ct: "It cannot." } } },
  });
  expect(rows.map((cells) => cells.join(" | "))).toEqual([
    "Command | set",
    "Cmd.k = Z | refused",
    "Cmd.k = VM and a | f",
    "Cmd.k = VM and b | f",
    "Cmd.k = VM otherwise | refused",
    "Cmd.k = CT and a | refused",
    "Cmd.k = CT and c | refused",
    "Cmd.k = CT otherwise | refused",
    "Command | Z | VM | CT",
    "a | no word | no word | ct",
    "b | no word | no word | refused",
    "c | c | refused | c, ct",
    "Word | sim",
    "c | announces",
    "ct | declines",
    "f | announces",
    "Use | Why every agent gets it right",
    "Cmd.k = VM with a, b | It is a hint.",
  ]);
});

test.each(PROSE)("%j stays text", (prose) => {
  const use = `Cmd.s = ${JSON.stringify(prose.slice(0, 40).replace(/\s/g, "_"))}`;
  const { tags, text, rows } = reference({
    proto: "message Cmd { string s = 1; }",
    words: {
      w: { means: prose, why: `${prose} Too.`, covers: [use] },
      old: { means: prose, retired: prose },
    },
    harmless: [{ use, why: prose }],
  });
  const shown = visible(prose).replace(/\s+/g, " ").trim();
  expect(text).toContain(`w ${shown} Why: ${shown} Too. Covers:`);
  expect(rows.filter((_, index) => index % 2)).toEqual([
    [visible(use), shown],
    ["old", shown, shown],
  ]);
  expect(
    [...tags].filter(
      (tag) => !/^(h[123]|p|br|ul|ol|li|code|strong|table|thead|tbody|tr|th|td)$/.test(tag),
    ),
  ).toEqual([]);
});

test.each([
  ["no words", []],
  ["awkward prose", [...PROSE, "A <!-- prettier-ignore-end --> b", "$$ {% a", "+++ a", "_a_ * b"]],
])("with %s, Prettier leaves it as it is, whatever its options", async (_, texts) => {
  const [{ text }] = render(
    project({
      proto: "message Cmd { string s = 1; }",
      words: Object.fromEntries(
        texts.flatMap((prose, i) => [
          [`w${i}`, { means: prose, why: `${prose} Too.`, covers: [] }],
          [`old${i}`, { means: prose, retired: prose }],
        ]),
      ),
      outputs: { markdown: "a.md" },
    }),
  );
  for (const options of [{}, { proseWrap: "always", printWidth: 40, tabWidth: 4 }])
    expect(await format(text, { parser: "markdown", ...options })).toBe(text);
});
