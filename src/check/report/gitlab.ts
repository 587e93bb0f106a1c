import { formatJson } from "../../base/json.js";
import { visible } from "../../base/phrases.js";
import { type FindingParts, unmerged } from "../../contract/findings.js";
import { plainText } from "./finding.js";

/**
 * GitLab's Code Quality report. `pathOf` gives a finding's file from the repository's root.
 *
 * GitLab tells new findings from old by their fingerprints, and shows equal ones as one. So a
 * fingerprint leaves out the line and the wording, and numbers findings that are otherwise alike.
 */
export function codeQuality(
  findings: FindingParts[],
  pathOf: (file: string) => string,
  hash: (text: string) => string,
): string {
  const counts = new Map<string, number>();
  return formatJson(
    unmerged(findings).map((finding) => {
      const { rule, severity, word, use, file, line, column, endLine, endColumn } = finding;
      const path = pathOf(file);
      const subject = JSON.stringify([rule, path, word, use]);
      const count = (counts.get(subject) ?? 0) + 1;
      counts.set(subject, count);
      return {
        description: visible(plainText(finding)),
        check_name: `capword/${rule}`,
        fingerprint: hash(`${subject}${count}`),
        severity: severity === "error" ? "major" : "info",
        location:
          endLine === undefined
            ? { path, lines: { begin: line } }
            : {
                path,
                positions: { begin: { line, column }, end: { line: endLine, column: endColumn } },
              },
      };
    }),
  );
}
