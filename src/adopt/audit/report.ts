import { columns } from "../../base/columns.js";
import { formatJson } from "../../base/json.js";
import { counted } from "../../base/phrases.js";
import { joinFindings } from "../../check/report/finding.js";
import { blocks, type Display, paint } from "../../check/report/text.js";
import type { FindingParts } from "../../contract/findings.js";
import { markdownCode, markdownTable, markdownText } from "../../emit/markdown/syntax.js";
import type { Audit } from "./replay.js";

function cells(finding: FindingParts, code: (text: string) => string): string[] {
  const { rule, use = "", word, file, line } = finding;
  return [
    finding.fails === "silent" ? "silent" : "loud",
    word ? `${rule} ${code(word)}` : rule,
    code(use),
    code(`${file}:${line}`),
  ];
}

function summary({ releases, skipped }: Audit, receiver: string): string {
  if (releases.length === 0) return "No release could be read.";
  const found = releases.flatMap(({ findings }) => findings);
  const all = found.filter(({ rule }) => rule !== "wire-changed");
  const changed = found.length - all.length;
  const read = `Read ${counted(releases.length, "release")} from ${releases[0]?.tag}${skipped.length > 0 ? `, and skipped ${skipped.length}` : ""}.`;
  return `${read} They made ${counted(all.length, "addition")} that nothing names; older ${receiver}s drop ${all.filter(({ fails }) => fails === "silent").length} of them silently.${changed > 0 ? ` They also made ${counted(changed, "change")} to a released field or method.` : ""}`;
}

const REVERSE = "What agents send";

export function auditText(audit: Audit, display: Display): string {
  const { reverse } = audit;
  return blocks([
    ...textBlocks(audit, "agent", display),
    ...(reverse
      ? [paint(display, "bold", `${REVERSE}:`), ...textBlocks(reverse, "platform", display)]
      : []),
  ]);
}

function textBlocks(audit: Audit, receiver: string, display: Display): string[] {
  const releases = audit.releases.filter(({ findings }) => findings.length > 0);
  return [
    ...releases.map(
      ({ tag, findings }) =>
        `${paint(display, "bold", tag)}\n${columns(findings.map((finding) => cells(finding, String)))}`,
    ),
    ...audit.skipped.map(({ tag, reason }) => paint(display, "note", `Skipped ${tag}: ${reason}`)),
    paint(display, "bold", summary(audit, receiver)),
  ];
}

export function auditMarkdown(audit: Audit): string {
  const { reverse } = audit;
  return blocks([
    "## capword audit",
    ...markdownBlocks(audit, "agent"),
    ...(reverse ? [`### ${REVERSE}`, ...markdownBlocks(reverse, "platform")] : []),
  ]);
}

function markdownBlocks(audit: Audit, receiver: string): string[] {
  const rows = audit.releases.flatMap(({ tag, findings }) =>
    findings.map((finding) => [markdownCode(tag), ...cells(finding, markdownCode)]),
  );
  return [
    ...(rows.length > 0
      ? [markdownTable(["Release", "Fails", "Rule", "Addition", "Where"], rows)]
      : []),
    ...audit.skipped.map(({ tag, reason }) => markdownText(`Skipped ${tag}: ${reason}`)),
    markdownText(summary(audit, receiver)),
  ];
}

export function auditJson(audit: Audit): string {
  const joined = (each: Audit): object => ({ ...each, releases: each.releases.map(joinFindings) });
  return formatJson({ ...joined(audit), reverse: audit.reverse && joined(audit.reverse) });
}
