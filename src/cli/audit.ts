import type { Command } from "commander";
import type { AuditOptions } from "../adopt/audit/audit.js";
import { formatOption, registryCommand, withRootOptions } from "./options.js";
import { fail, finish } from "./output.js";
import { withProgress } from "./progress.js";
import { terminal } from "./terminal.js";

export function addAudit(program: Command): void {
  withRootOptions(
    registryCommand(
      program,
      "audit",
      "list what each past release added that no word names",
      'capword audit --tags "agent-v*"',
    ),
  )
    .option(
      "--tags <pattern>",
      "the release tags (default: the registry's released, or every series)",
    )
    .addOption(formatOption("json", "markdown"))
    .action(async ({ format, ...options }: AuditOptions & { format: string }) => {
      const { audit } = await import("../adopt/audit/audit.js");
      const result = await withProgress((show) =>
        audit({
          ...options,
          onProgress: (tag, done, all) => show(`Reading ${tag} (${done + 1} of ${all})`),
        }),
      );
      const { auditJson, auditMarkdown, auditText } = await import("../adopt/audit/report.js");
      const { comparedNothing } = await import("../adopt/audit/replay.js");
      if (format === "json") finish(auditJson(result));
      else finish(format === "markdown" ? auditMarkdown(result) : auditText(result, terminal()));
      if (comparedNothing(result))
        fail("So many tags were skipped that no two releases were compared.");
    });
}
