import { expect, test } from "vitest";
import { goString } from "../../src/emit/go/syntax.js";
import { rustString } from "../../src/emit/rust/syntax.js";

test("a Go string does not depend on which characters this Node knows", () => {
  const [assigned, unassigned] = ["\u{1f600}", "\u{1faff}"];
  expect(goString(`${assigned}${unassigned}\ufeff\n`)).toBe(
    `"${assigned}${unassigned}\\ufeff\\u000a"`,
  );
});

test("nor does a Rust string", () => {
  expect(rustString("\u{1f600}\u{1faff}\u202e\n")).toBe('"\u{1f600}\u{1faff}\\u{202e}\\u{a}"');
});
