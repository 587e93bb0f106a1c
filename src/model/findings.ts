export type Severity = "error" | "note";

/** The shape that `--format json` prints. */
export interface Finding {
  rule: string;
  severity: Severity;
  word?: string;
  /** Spelled with the type's full name. */
  use?: string;
  /** Relative to the working directory. */
  file: string;
  line: number;
  /** What changed and, on a second line, what an old agent would do. */
  message: string;
  /** A sentence and then, after a blank line, any YAML to paste. */
  fix: string;
}

export function hasErrors(findings: Finding[]): boolean {
  return findings.some((finding) => finding.severity === "error");
}

export function isSilent({ message }: Finding): boolean {
  return message.includes("\nSilent:");
}
