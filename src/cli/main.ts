#!/usr/bin/env node
import Module from "node:module";
import { Command, CommanderError } from "commander";
import { InputError } from "../base/problems.js";
import type { ProjectOptions } from "../check/open.js";
import { addAdd } from "./add.js";
import { addAudit } from "./audit.js";
import { addCheck } from "./check.js";
import { addDiff } from "./diff.js";
import { addDrift } from "./drift.js";
import { addExplain } from "./explain.js";
import { addGenerate } from "./generate.js";
import { addInit } from "./init.js";
import { addNeeds } from "./needs.js";
import { fail, tolerateClosedPipes } from "./output.js";
import { addRetire } from "./retire.js";
import { addVerify } from "./verify.js";

/** Set by the build. */
declare const CAPWORD_VERSION: string;

// From 22.8, Node can keep what it compiles of a command's modules for the next run.
(Module as { enableCompileCache?(): void }).enableCompileCache?.();

const program = new Command("capword")
  .description(
    "Capability words for a protobuf fleet: twin constants, and a check that no word is widened.",
  )
  .version(CAPWORD_VERSION)
  .addHelpText("after", "\nExit codes: 0 no errors, 1 errors found, 2 could not judge.")
  // Otherwise `needs --version 1.5.0` would print capword's own version, and exit 0.
  .enablePositionalOptions()
  .exitOverride();

for (const add of [
  addGenerate,
  addCheck,
  addAdd,
  addRetire,
  addDiff,
  addExplain,
  addNeeds,
  addDrift,
  addVerify,
  addInit,
  addAudit,
])
  add(program);

let options: ProjectOptions & { fix?: true } = {};
program.hook("preAction", (_, command) => {
  options = command.opts();
});

async function explained(error: InputError): Promise<string> {
  if (options.fix) return error.message;
  const { withRenamesExplained } = await import("../fix/follow.js");
  return withRenamesExplained(error, options).message;
}

tolerateClosedPipes();
// Node ignores this signal, so a write past the size limit is an ordinary error. The library that
// takes turns would make it fatal, unless somebody else listens.
process.on("SIGXFSZ", () => {});
program.parseAsync().catch(async (error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof InputError) fail(await explained(error));
  else if (process.env.CAPWORD_DEBUG && error instanceof Error) fail(error.stack ?? error.message);
  else
    fail(
      `capword failed: ${error instanceof Error ? error.message : error}\nSet CAPWORD_DEBUG=1 to see where, and please report it.`,
    );
});
