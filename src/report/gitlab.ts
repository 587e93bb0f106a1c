import type { Finding } from "../model/findings.js";
import { visible } from "../support/phrases.js";
import { formatJson } from "./json.js";

/**
 * GitLab's Code Quality report. `pathOf` gives a finding's file from the repository's root.
 *
 * GitLab tells new findings from old by their fingerprints, and shows equal ones as one. So a
 * fingerprint leaves out the line and the wording, and numbers findings that are otherwise alike.
 */
export function codeQuality(
  findings: Finding[],
  pathOf: (file: string) => string,
  hash: (text: string) => string,
): string {
  const counts = new Map<string, number>();
  return formatJson(
    findings.map(({ rule, severity, word, use, file, line, message, fix }) => {
      const path = pathOf(file);
      const subject = JSON.stringify([rule, path, word, use]);
      const count = (counts.get(subject) ?? 0) + 1;
      counts.set(subject, count);
      return {
        description: visible(`${message}\n${fix}`),
        check_name: `capword/${rule}`,
        fingerprint: hash(`${subject}${count}`),
        severity: severity === "error" ? "major" : "info",
        location: { path, lines: { begin: line } },
      };
    }),
  );
}
