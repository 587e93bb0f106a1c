import { expect, test } from "vitest";
import { goString } from "../../src/emit/go/syntax.js";

test("a Go string does not depend on which characters this Node knows", () => {
  const [assigned, unassigned] = ["\u{1f600}", "\u{1faff}"];
  expect(goString(`${assigned}${unassigned}\ufeff\n`)).toBe(
    `"${assigned}${unassigned}\\ufeff\\u000a"`,
  );
});
