import { visible } from "../../base/phrases.js";
import { longestBackticks } from "../prose.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;" };

/** Any text as one line of GitHub's Markdown that shows just that text, in a table cell too. */
export function markdownText(text: string): string {
  return (
    visible(text.trim())
      .replace(
        /[&<>|]|[\\`*[\]~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=\/\/)|(?<=www)\.|^[-+#=]|[.)](?<=^\d+.)(?=\s|$)/g,
        (mark) => ENTITIES[mark] ?? `\\${mark}`,
      )
      // GitHub would notify a person of that name, even through an escape.
      .replace(/@(?=\w)/g, "@<!-- -->")
      .replace(/\s+(?=((?:[-+]|\\\*|\d+[.)]) )?)/g, (run, bullet?: string) =>
        run.split("\n").length > (bullet ? 1 : 2) ? "<br>" : " ",
      )
  );
}

export function markdownCode(text: string): string {
  return /^[\w.:/= "*[\](){},+@-]+$/.test(text)
    ? `\`${text}\``
    : `<code>${markdownText(text)}</code>`;
}

export function markdownBlock(language: string, text: string): string {
  const fence = "`".repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}${language}\n${visible(text)}\n${fence}`;
}

/** The cells are Markdown already. */
export function markdownTable(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
