import type { Finding } from "../model/findings.js";
import { counted, visible } from "../model/phrases.js";

/** What `check` found, and what it compared with. */
export interface CheckReport {
  against: string;
  findings: Finding[];
  /** How many words are provisional. */
  provisional: number;
  /** False where the registry has no `protocol`. */
  watchesWire: boolean;
}

export function formatFinding({ severity, rule, file, line, message, fix }: Finding): string {
  const [sentence = "", ...yaml] = fix.split("\n");
  const body = [...message.split("\n"), sentence].map((text) => `  ${text}`);
  const pasted = yaml.map((text) => text && `    ${text}`);
  return visible([`${severity}[${rule}] ${file}:${line}`, ...body, ...pasted].join("\n"));
}

export function tally(findings: Finding[]): string {
  const errors = findings.filter((finding) => finding.severity === "error").length;
  const notes = findings.length - errors;
  return `${errors > 0 ? counted(errors, "error") : "No errors"}${notes > 0 ? `, ${counted(notes, "note")}` : ""}.`;
}

export function summary({ against, findings, provisional, watchesWire }: CheckReport): string {
  return [
    tally(findings),
    ...(watchesWire ? [] : ["The registry has no protocol, so capword is not watching the wire."]),
    `Compared with ${visible(against)}; the fleet was not consulted.`,
    `${counted(provisional, "word")} ${provisional === 1 ? "is" : "are"} provisional.`,
  ].join(" ");
}

export function formatText(report: CheckReport): string {
  return `${[...report.findings.map(formatFinding), summary(report)].join("\n\n")}\n`;
}
