import { type Command, Option } from "commander";

/** Adds a command that reads the registry. */
export function registryCommand(
  program: Command,
  name: string,
  description: string,
  example: string,
): Command {
  return program
    .command(name)
    .description(description)
    .option("--registry <file>", "the registry (default: the nearest capabilities.yaml)")
    .addHelpText("after", `\nExample:\n${example.replace(/^/gm, "  ")}`);
}

export function againstOption(): Option {
  return new Option(
    "--against <ref|lock|none>",
    "what counts as released: a git ref, a lock file, or none",
  );
}

export function onlyOption(): Option {
  return new Option("--only <output...>", "only these outputs, and the lock").argParser(commaList);
}

export function formatOption(...formats: string[]): Option {
  return new Option("--format <format>", "how to print the result")
    .choices(["text", ...formats])
    .default("text");
}

/** Gathers an option that may be repeated, or list its values with commas. */
export function commaList(value: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...value
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}

/** Gathers an option that may be repeated, and whose values may hold commas. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The options that stand in for a registry's `protocol`. */
export function withRootOptions(command: Command): Command {
  return command
    .option("--proto <folder>", "the folder of the protos (default: found by looking)")
    .option("--sends <type>", "a message that the platform sends (default: proposed)", commaList)
    .option("--calls <service>", "a gRPC service that the platform calls", commaList)
    .option("--serves <service>", "a gRPC service that agents call", commaList);
}
