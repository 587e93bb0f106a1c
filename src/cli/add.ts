import type { Command } from "commander";
import type { AddOptions } from "../add/add.js";
import { reportGenerated } from "./generate.js";
import { againstOption, commaList, onlyOption, registryCommand, repeated } from "./options.js";
import { terminal } from "./terminal.js";

const EXAMPLE = `capword add proxmox.snapshot --since 1.7.0 \\
  --means "The agent takes a named snapshot of a VM." \\
  --why "An older agent complains about an empty command." \\
  --announce agent --decline "simulator=It has no disk."`;

const ERRORS_LEFT =
  "The word is in the registry. The errors below were there before it, and the lock and the outputs wait until they are mended.";

export function addAdd(program: Command): void {
  registryCommand(program, "add", "add a word to the registry, and generate", EXAMPLE)
    .argument("<word>", "the new word")
    .option("--means <text>", "the promise")
    .option("--why <text>", "what goes wrong without the word")
    .option("--since <version>", "the first agent version that announces it")
    .option(
      "--covers <use>",
      'a use that needs it, or "[]" (default: the additions that nothing names)',
      repeated,
    )
    .option(
      "--with <commands>",
      "the commands that its flags go with, such as start,stop, or any",
      commaList,
    )
    .option(
      "--when <condition>",
      "a use, or not and a use, without which it needs no word",
      repeated,
    )
    .option(
      "--example",
      "draft an example for each of its uses, to which you add expect or effects",
    )
    .option("--reverse", "add it under reverse, for what agents send to a platform")
    .option("--constant <name>", "the constants' name (default: named as the others are)")
    .option("--tightens <text>", "why it may cover messages that are sent today")
    .option("--announced <use>", "the use of a received message that announces it, if not its name")
    .option("--announce <agent>", "an agent that announces it", commaList)
    .option(
      "--conditional <agent=condition>",
      "an agent that does so only on some hosts or builds",
      repeated,
    )
    .option("--decline <agent=reason>", "an agent that does not, and why", repeated)
    .addOption(againstOption())
    .addOption(onlyOption())
    .action(async (word: string, options: AddOptions) => {
      const [{ add }, { withPrompt }] = await Promise.all([
        import("../add/add.js"),
        import("./prompt.js"),
      ]);
      const result = await withPrompt((ask) => add(word, { ...options, ask }));
      const { formatWord } = await import("../check/report/word.js");
      const { formatCommand } = await import("../check/report/new-commands.js");
      // After a failure, the findings' lines are those of a registry that was not written.
      if (result.written.length === 0)
        return reportGenerated(result, { ...terminal(), sourceLine: () => undefined });
      reportGenerated(result, terminal(), [
        formatWord(result.word, terminal()),
        ...result.commands.map((each) => formatCommand(each, terminal())),
        ...(result.ok ? [] : [ERRORS_LEFT]),
      ]);
    });
}
