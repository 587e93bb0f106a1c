import type { RuleDescription } from "../rules/rule.js";
import type { Matrix } from "../semantics/matrix.js";
import { describeNeed } from "../semantics/needs.js";
import { visible } from "../support/phrases.js";
import { columns } from "./columns.js";
import { exampleBlocks } from "./example.js";
import { blocks, type Display, paint } from "./text.js";
import { formatWord, type WordSummary } from "./word.js";

export type Explanation =
  /** `command` is the one that applies the rule. */
  | { kind: "rule"; rule: RuleDescription; command: string }
  | { kind: "word"; word: WordSummary }
  /** `notes` are sentences on what names the use, and on the fields around it. */
  | { kind: "use"; use: string; matrix: Matrix; notes: string[] };

export function formatExplanations(explanations: Explanation[], display: Display): string {
  return blocks(
    explanations.flatMap((explanation) => {
      if (explanation.kind === "word") return [formatWord(explanation.word, display)];
      if (explanation.kind === "rule") {
        const { id, severity, title, explanation: text } = explanation.rule;
        return [
          `${paint(display, severity, `${severity}[${id}]`)} ${title}`,
          text,
          ...exampleBlocks(explanation.rule, explanation.command, (_, lines) =>
            lines.replace(/^/gm, "    "),
          ),
        ];
      }
      return [
        paint(display, "bold", explanation.use),
        formatMatrix(explanation.matrix),
        ...(explanation.matrix.remark ? [explanation.matrix.remark] : []),
        ...explanation.notes.map(visible),
      ];
    }),
  );
}

function formatMatrix(matrix: Matrix): string {
  const head = [
    "With",
    ...matrix.columns.map((column) => (matrix.columns.length === 1 ? "Needs" : (column ?? "set"))),
  ];
  return columns([
    head,
    ...matrix.rows.map(({ command = matrix.otherwise, cells }) => [
      command,
      ...cells.map((need) => describeNeed(need)),
    ]),
  ]);
}
