import stringWidth from "string-width";
import { counted, visible } from "../../base/phrases.js";
import { type FindingParts, unmerged } from "../../contract/findings.js";
import { commandLines, proseLines } from "./finding.js";
import { fixText } from "./fix.js";

/** What `check` found, and what it compared with. */
export interface CheckReport {
  against: string;
  findings: FindingParts[];
  /** How many words are provisional. */
  provisional: number;
  /** False where the registry has no `protocol`. */
  watchesWire: boolean;
  /** How many types are leaves because of `protocol.external`, and how many of its packages have one. */
  external?: { types: number; packages: number };
  /** The root of the git working tree, where there is one. */
  repository?: string;
}

/** How text is shown: the command line knows the terminal, and can read the files. */
export interface Display {
  colour: boolean;
  sourceLine(file: string, line: number): string | undefined;
}

const STYLES = { error: "1;31", note: "1;36", bold: "1", dim: "2" };

/** Anyone's text, made safe for a terminal, and coloured where that is wanted. */
export function paint(display: Display, style: keyof typeof STYLES, text: string): string {
  return display.colour ? `\u001b[${STYLES[style]}m${visible(text)}\u001b[0m` : visible(text);
}

export function formatFinding(finding: FindingParts, display: Display): string {
  const { severity, rule, file, line } = finding;
  const { yaml } = fixText(finding);
  return [
    `${paint(display, severity, `${severity}[${rule}]`)} ${paint(display, "bold", `${file}:${line}`)}`,
    ...excerpt(finding, display),
    ...proseLines(finding).map((text) => `  ${visible(text)}`),
    ...(yaml ? ["", ...yaml.map((text) => `    ${visible(text)}`)] : []),
    ...commandLines(finding).map((text) => text && `  ${visible(text)}`),
  ].join("\n");
}

const MAX_EXCERPT = 160;
const MAX_SPAN_LINES = 4;

/** Each line of a short span, or the first of a long one, with marks under the span's part of it. */
function excerpt(finding: FindingParts, display: Display): string[] {
  const { severity, file, line, column, endLine = line, endColumn } = finding;
  const count = endLine - line < MAX_SPAN_LINES ? endLine - line + 1 : 1;
  const lines = Array.from({ length: count }, (_, index) => line + index).flatMap((number) => {
    const source = display.sourceLine(file, number)?.trimEnd();
    return source ? { number, source, start: source.length - source.trimStart().length } : [];
  });
  const indent = Math.min(...lines.map(({ start }) => start));
  const digits = String(line + count - 1).length;
  const gutter = (label: string): string => `  ${label.padStart(digits)} | `;
  return lines.flatMap(({ number, source, start }) => {
    // A tab has no fixed width, so the marks could not line up under one.
    const upTo = (end: number): string =>
      visible(source.slice(indent, Math.min(end, indent + MAX_EXCERPT)).replaceAll("\t", " "));
    const quoted = paint(display, "dim", gutter(String(number)) + upTo(source.length));
    if (column === undefined || endColumn === undefined) return [quoted];
    const from = stringWidth(upTo(number === line ? column - 1 : start));
    const to = stringWidth(upTo(number === endLine ? endColumn - 1 : source.length));
    if (to <= from) return [quoted];
    const marks = " ".repeat(from) + paint(display, severity, "^".repeat(to - from));
    return [quoted, paint(display, "dim", gutter("")) + marks];
  });
}

/** Blocks of text, with an empty line between them and a line end after. */
export function blocks(parts: string[]): string {
  return `${parts.join("\n\n")}\n`;
}

export function tally(findings: FindingParts[]): string {
  const errors = findings.filter((finding) => finding.severity === "error").length;
  const notes = findings.length - errors;
  return `${errors > 0 ? counted(errors, "error") : "No errors"}${notes > 0 ? `, ${counted(notes, "note")}` : ""}.`;
}

export function summary(report: CheckReport): string {
  const { against, findings, provisional, watchesWire, external } = report;
  const merged = findings.filter((finding) => finding.merged).length;
  return [
    tally(unmerged(findings)),
    ...(merged > 0
      ? [`Not shown: ${counted(merged, "note")} that the merge base already had.`]
      : []),
    ...(watchesWire ? [] : ["The registry has no protocol, so capword is not watching the wire."]),
    `Compared with ${visible(against)}; the fleet was not consulted.`,
    ...(external
      ? [
          `Not watched: ${counted(external.types, "type")} of ${counted(external.packages, "external package")}.`,
        ]
      : []),
    ...(provisional > 0
      ? [`${counted(provisional, "word")} ${provisional === 1 ? "is" : "are"} provisional.`]
      : []),
  ].join(" ");
}

export function formatText(report: CheckReport, display: Display): string {
  return blocks([
    ...unmerged(report.findings).map((finding) => formatFinding(finding, display)),
    summary(report),
  ]);
}
