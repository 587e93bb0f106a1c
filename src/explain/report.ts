import { columns } from "../base/columns.js";
import { visible } from "../base/phrases.js";
import { blocks, type Display, paint } from "../check/report/text.js";
import { formatWord, type WordSummary } from "../check/report/word.js";
import type { RuleDescription } from "../check/rules/rule.js";
import type { Matrix } from "../contract/semantics/matrix.js";
import { describeNeed } from "../contract/semantics/needs.js";
import { exampleBlocks } from "./rule-example.js";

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
