// What `verify` does once it is chosen. It is apart from its options, which every command loads.
import { formatJson } from "../base/json.js";
import { joinFindings } from "../check/report/finding.js";
import type { VerifyOptions } from "../verify/options.js";
import { verifyMarkdown, verifySummary, verifyText } from "../verify/report.js";
import { verify } from "../verify/verify.js";
import { finishOnGithub } from "./github.js";
import { finish } from "./output.js";
import { withProgress } from "./progress.js";
import { terminal } from "./terminal.js";

export async function runVerify({
  format,
  ...options
}: VerifyOptions & { format: string }): Promise<void> {
  const { ok, report, repository } = await interruptibly((signal) =>
    withProgress((onProgress) => verify({ ...options, signal, onProgress })),
  );
  if (format === "json") finish(formatJson(joinFindings(report)), ok);
  else if (format === "text") finish(verifyText(report, terminal()), ok);
  else if (format === "markdown") finish(verifyMarkdown(report), ok);
  else finishOnGithub({ ...report, repository }, verifySummary(report), verifyMarkdown(report));
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Adapters have process groups of their own, so a signal waits here until `work` has ended them. */
async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (name: string): void => controller.abort(name);
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason);
  }
}
