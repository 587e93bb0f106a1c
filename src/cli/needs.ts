import { type Command, Option } from "commander";
import { MEGABYTE, readBytes } from "../base/files.js";
import { formatJson } from "../base/json.js";
import { InputError } from "../base/problems.js";
import type { NeedsOptions } from "../explain/needs.js";
import { commaList, formatOption, registryCommand } from "./options.js";
import { finish } from "./output.js";

const LIMIT = 16 * MEGABYTE;

const EXAMPLE = `echo '{"proxmox": {"kind": "RESOURCE_KIND_CONTAINER", "reinstall": {}}}' |
  capword needs --agent simulator`;

export function addNeeds(program: Command): void {
  registryCommand(
    program,
    "needs",
    "say which words one message needs; exit 1 if it would be refused",
    EXAMPLE,
  )
    .argument("[file]", "the message, as protobuf JSON (default: standard input)", "-")
    .option("--binary", "the message is encoded bytes")
    .option("--root <type>", "which sent message or method it is, where there are several")
    .addOption(
      new Option("--agent <name>", "judge it for this agent or platform of the registry").conflicts(
        "words",
      ),
    )
    .option("--words <words>", "judge it for an agent that announces these, such as a,b", commaList)
    .option("--version <version>", "judge it for an agent that calls itself this")
    .addOption(formatOption("json"))
    .action(async (file: string, options: NeedsOptions & { format: string }) => {
      const { needs } = await import("../explain/needs.js");
      const result = await needs(
        () => read(file),
        file === "-" ? "(standard input)" : file,
        options,
      );
      const { formatNeeds } = await import("../explain/needs-report.js");
      const { refusal, ...verdict } = result;
      finish(
        options.format === "json" ? formatJson(verdict) : formatNeeds(result, options),
        !refusal,
      );
    });
}

async function read(file: string): Promise<Buffer> {
  if (file !== "-") {
    const bytes = readBytes(file, file, LIMIT);
    if (!bytes) throw new InputError([{ file, message: "There is no such file." }]);
    return bytes;
  }
  if (process.stdin.isTTY) process.stderr.write("Type the message, and end it with Ctrl-D.\n");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > LIMIT)
      throw new InputError(`The message is over the limit of ${LIMIT / MEGABYTE} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
