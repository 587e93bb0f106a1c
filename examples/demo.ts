// Sends the same commands to four releases of a Rust agent and a simulator, gate off and gate on.
// Then the agent reports to two releases of the platform.
// Last, `capword verify` catches a faulty build whose replies are all right.
// `--export FILE` also writes each agent's announcement, as JSON Lines.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { buildAgents, buildProgram } from "./demo/agents.js";
import { reinstallRunningContainer } from "./demo/effects.js";
import { effectsReport, report, reverseReport } from "./demo/report.js";
import { reportToPlatforms } from "./demo/reports.js";
import { run } from "./demo/run.js";

try {
  const { values } = parseArgs({ options: { export: { type: "string" } } });
  const agents = buildAgents();
  const ungated = await Promise.all(agents.map((agent) => run(agent, { gate: false })));
  const gated = await Promise.all(agents.map((agent) => run(agent, { gate: true })));
  console.log(report(ungated, gated));

  const reporter = buildProgram("reporter");
  const off = await reportToPlatforms(reporter, { gate: false });
  const on = await reportToPlatforms(reporter, { gate: true });
  console.log(`\n${reverseReport(off, on)}`);

  console.log(`\n${effectsReport(reinstallRunningContainer())}`);

  if (values.export !== undefined) {
    const lines = gated.map(({ announcement }) => `${JSON.stringify(announcement)}\n`);
    writeFileSync(values.export, lines.join(""));
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
