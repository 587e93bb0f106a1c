// What the printers of several languages write alike.
import type { Expression, Name } from "./program.js";

/** The comments that a gate has above these parts of its protocol. */
export const NOTES = {
  oldest: 'The oldest versions that are served, or "" for any.',
  around: "What the messages around a use say, where its list or condition asks.",
  rows: "No word is about these. They are read to refuse unknown fields and bad bytes.",
};

export function camel(name: Name): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** `!`, `&&` and `||`, with brackets wherever two of them meet. */
export function logic(
  part: Extract<Expression, { kind: "not" | "and" | "or" }>,
  print: (operand: Expression) => string,
): string {
  const operand = (each: Expression, ...bracketed: string[]): string =>
    typeof each === "object" && bracketed.includes(each.kind) ? `(${print(each)})` : print(each);
  if (part.kind === "not") return `!${operand(part.of, "and", "or", "compare")}`;
  return part.of
    .map((each) => operand(each, "and", "or"))
    .join(part.kind === "and" ? " && " : " || ");
}
