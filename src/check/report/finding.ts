// Joins a finding's parts into text. Every format starts from here.

import { placeOf } from "../../base/problems.js";
import type { Finding, FindingParts } from "../../contract/findings.js";
import { fixText } from "./fix.js";

const LABELS = { silent: "Silent: ", loud: "Loud: " };

export function messageOf({ what, fails, consequence, against }: FindingParts): string {
  const history = against?.inheritedFrom
    ? `This error is inherited: commit ${against.inheritedFrom} brought it in, against ${against.release}.`
    : against && `This is against ${against.release}.`;
  return [what, consequence && `${fails ? LABELS[fails] : ""}${consequence}`, history]
    .filter(Boolean)
    .join("\n");
}

/** The lines before the YAML. They are split after joining, as a file's name may hold a line end. */
export function proseLines(finding: FindingParts): string[] {
  return `${messageOf(finding)}\n${fixText(finding).advice}`.split("\n");
}

/** All that a finding says, for a format that has one field for it. */
export function plainText(finding: FindingParts): string {
  const { message, fix } = joinFinding(finding);
  return [message, fix, ...commandLines(finding)].join("\n");
}

export function commandLines({ command }: FindingParts): string[] {
  return command ? ["", "This adds the word, and asks for the rest:", "", `  ${command}`] : [];
}

export function joinFinding(finding: FindingParts): Finding {
  const { rule, severity, word, use, fixes, merged, command } = finding;
  const { advice, yaml } = fixText(finding);
  return {
    rule,
    severity,
    ...(word !== undefined && { word }),
    ...(use !== undefined && { use }),
    ...placeOf(finding),
    message: messageOf(finding),
    fix: yaml ? `${advice}\n\n${yaml.join("\n")}` : advice,
    fixes,
    ...(merged && { merged }),
    ...(command !== undefined && { command }),
  };
}

export type Joined<Result> = Omit<Result, "findings"> & { findings: Finding[] };

/** A result as the library returns it, and as `--format json` prints it. */
export function joinFindings<Result extends { findings: FindingParts[] }>(
  result: Result,
): Joined<Result> {
  return { ...result, findings: result.findings.map(joinFinding) };
}
