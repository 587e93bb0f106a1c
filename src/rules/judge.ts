import type { Change } from "../compare/changes.js";
import { type Finding, isSilent } from "../model/findings.js";
import type { Project } from "../model/project.js";
import { spell } from "../model/spelling.js";
import { useKey } from "../model/uses.js";
import { compareText, uniqueBy } from "../support/collections.js";
import { RULES } from "./index.js";
import type { Draft, Rule } from "./rule.js";

export function judge(changes: Change[], project: Project): Finding[] {
  // After a merge of types, one addition is found once for each released type.
  const distinct = uniqueBy(changes, (change) =>
    change.kind === "addition" ? useKey(change.use) : change,
  );
  const findings = RULES.flatMap((rule) =>
    [
      ...distinct.flatMap((change) => rule.onChange?.(change, project) ?? []),
      ...(rule.onProject?.(project) ?? []),
    ].map((draft) => toFinding(rule, draft, project)),
  );
  return inOrder(findings);
}

export function toFinding(rule: Rule, draft: Draft, { contract }: Project): Finding {
  const { place, word, use, what, consequence, fix } = draft;
  return {
    rule: rule.id,
    severity: draft.severity ?? rule.severity,
    ...(word !== undefined && { word }),
    ...(use && { use: spell(contract, use) }),
    file: place.file,
    line: place.line,
    message: consequence ? `${what}\n${consequence}` : what,
    fix,
  };
}

/** Errors come before notes, and silent faults before loud ones. Repeats are dropped. */
export function inOrder(findings: Finding[]): Finding[] {
  const rank = (finding: Finding): number =>
    finding.severity === "note" ? 2 : isSilent(finding) ? 0 : 1;
  return uniqueBy(
    findings,
    ({ rule, file, line, message }) => `${rule} ${file}:${line} ${message}`,
  ).sort((a, b) => rank(a) - rank(b) || compareText(a.file, b.file) || a.line - b.line);
}
