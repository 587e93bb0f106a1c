// Joins a finding's parts into text. Every format starts from here.

import { listed } from "../../base/phrases.js";
import type { Finding, FindingParts } from "../../contract/findings.js";

const LABELS = { silent: "Silent: ", loud: "Loud: " };

function messageOf({ what, fails, consequence, against }: FindingParts): string {
  const history = against?.inherited
    ? `This error is inherited: commit ${against.inherited.commit} brought it in, against ${against.release}.`
    : against && `This is against ${against.release}.`;
  return [what, consequence && `${fails ? LABELS[fails] : ""}${consequence}`, history]
    .filter(Boolean)
    .join("\n");
}

function adviceOf({ rule, advice, against }: FindingParts): string {
  if (!against?.inherited) return advice;
  const { gone } = against.inherited;
  const releases = gone.map((key) => key.replace(/^\.\.(.*)/, "$1 or anything before it"));
  const entries = gone.map((key) => `${JSON.stringify(key)}: …`).join(", ");
  const since = ["wire-changed", "undeclared", "narrowed"].includes(rule)
    ? " Agents built since that commit are as it left them, so to undo it you may have to list those releases instead."
    : "";
  return `If nobody runs ${listed(releases, "or")}, say so with \`gone: { ${entries} }\`.${since} Otherwise:\n${advice}`;
}

/** The lines before the YAML. A file's name may bring line ends of its own. */
export function proseLines(finding: FindingParts): string[] {
  return `${messageOf(finding)}\n${adviceOf(finding)}`.split("\n");
}

/** All that a finding says, for a format that has one field for it. */
export function plainText(finding: FindingParts): string {
  const { message, fix } = joinFinding(finding);
  return `${message}\n${fix}`;
}

export function joinFinding(finding: FindingParts): Finding {
  const { rule, severity, word, use, file, line, yaml } = finding;
  const advice = adviceOf(finding);
  return {
    rule,
    severity,
    ...(word !== undefined && { word }),
    ...(use !== undefined && { use }),
    file,
    line,
    message: messageOf(finding),
    fix: yaml ? `${advice}\n\n${yaml.join("\n")}` : advice,
  };
}

export type Joined<Result> = Omit<Result, "findings"> & { findings: Finding[] };

/** A result as the library returns it, and as `--format json` prints it. */
export function joinFindings<Result extends { findings: FindingParts[] }>(
  result: Result,
): Joined<Result> {
  return { ...result, findings: result.findings.map(joinFinding) };
}
