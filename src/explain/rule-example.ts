import type { Edits, RuleDescription } from "../check/rules/rule.js";

/** How a format shows a diff, and what capword prints. */
type Block = (language: "diff" | "text", text: string) => string;

/** A rule's example, as paragraphs. `command` is the one that applies the rule. */
export function exampleBlocks(
  { id, severity, example }: RuleDescription,
  command: string,
  block: Block,
): string[] {
  const diffs = (edits: Edits, where: string): string[] =>
    Object.entries(edits).flatMap(([file, diff]) => [
      `In \`${file}\`${where}:`,
      block("diff", diff.slice(1)),
    ]);
  return [
    `Example: ${example.story}`,
    ...(example.tag ? [`The release has the tag \`${example.tag}\`.`] : []),
    ...(example.commits ?? []).flatMap((edits, index) => diffs(edits, `, in commit ${index + 1}`)),
    ...diffs(example.onMain ?? {}, ", on main"),
    ...diffs(example.edits, example.onMain ? ", on your branch" : ""),
    `\`capword ${command}\` reports:`,
    block("text", `${severity}[${id}] ${example.finds}`),
  ];
}
