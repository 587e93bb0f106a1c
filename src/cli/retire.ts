import type { Command } from "commander";
import type { RetireOptions } from "../add/retire.js";
import { visible } from "../base/phrases.js";
import { spellReserved } from "../contract/fixes.js";
import { reportGenerated } from "./generate.js";
import { againstOption, onlyOption, registryCommand } from "./options.js";
import { terminal } from "./terminal.js";

const EXAMPLE = 'capword retire proxmox.lxc --harmless --why "No agent older than 1.4.0 is left."';

export function addRetire(program: Command): void {
  registryCommand(program, "retire", "retire a word that no longer counts, and generate", EXAMPLE)
    .argument("<word>", "a word whose feature was deleted from the protos, or that every agent has")
    .requiredOption("--why <text>", "why the word no longer counts")
    .option("--harmless", "every agent has it: hand what it covers to harmless, and raise oldest")
    .addOption(againstOption())
    .addOption(onlyOption())
    .action(async (word: string, options: RetireOptions) => {
      const { retire } = await import("../add/retire.js");
      const result = await retire(word, options);
      // After a failure, the findings' lines are those of a registry that was not written.
      if (!result.ok)
        return reportGenerated(result, { ...terminal(), sourceLine: () => undefined });
      const lines = result.tookOut.map(({ path, value }) =>
        visible(`Took out ${path.join(".")}: ${JSON.stringify(value, digits)}`),
      );
      const reserved = result.reserved.map(
        (each) => `Added \`${spellReserved(each)}\` to ${each.type} in the protos.`,
      );
      reportGenerated(result, terminal(), [[`Retired ${word}.`, ...lines, ...reserved].join("\n")]);
    });
}

/** An example may hold a 64-bit integer. */
function digits(_: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : value;
}
