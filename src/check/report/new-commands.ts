// What `diff` and `add` say of the flags that can stand beside each new command.

import { columns } from "../../base/columns.js";
import { listed } from "../../base/phrases.js";
import type { Contract, Word } from "../../contract/contract.js";
import { type Command, listOf, usesIn } from "../../contract/entries.js";
import { isCommand } from "../../contract/semantics/decisions.js";
import { takesIn } from "../../contract/semantics/lists.js";
import { describe, spellShort } from "../../contract/spelling.js";
import { markdownCode } from "../../emit/markdown/syntax.js";
import { compare } from "../compare/comparison.js";
import { flagsBeside, newCommands } from "../compare/passes/flags-beside.js";
import { type Display, paint } from "./text.js";

export interface CommandSummary {
  command: string;
  /** The flags that the gate refuses with it, whatever the peer announces. */
  refused: string[];
  /** The flags that nothing names, which go through with it. */
  unnamed: string[];
}

/** The new commands that have such flags. With `word`, only those that it mentions. */
export function summariseCommands(
  released: Contract | undefined,
  next: Contract,
  word?: Word,
): CommandSummary[] {
  if (!released) return [];
  const comparison = compare(released, next);
  const isWanted = (command: Command): boolean =>
    !word ||
    word.covers
      .flatMap(usesIn)
      .some((use) => isCommand(next, use) && takesIn(listOf([use]), command));
  return newCommands(comparison)
    .filter(isWanted)
    .map((command) => {
      const { refused, unnamed } = flagsBeside(comparison, command);
      return {
        command: spellShort(next, command),
        refused: refused.map((flag) => describe(next, { ...flag, with: undefined })),
        unnamed: unnamed.map((use) => spellShort(next, use)),
      };
    })
    .filter(({ refused, unnamed }) => refused.length + unnamed.length > 0);
}

/** JSON has them all. */
const MAX_SHOWN = 12;

function facts({ refused, unnamed }: CommandSummary, code: (name: string) => string): string[][] {
  const rows: [string, string[]][] = [
    ["Refused with it", refused],
    ["Go through, as nothing names them", unnamed],
  ];
  return rows
    .filter(([, flags]) => flags.length > 0)
    .map(([label, flags]) => [label, listed(flags.map(code), "and", MAX_SHOWN)]);
}

export function formatCommand(summary: CommandSummary, display: Display): string {
  const title = paint(display, "bold", `Flags beside ${summary.command}`);
  return `${title}\n${columns(facts(summary, String))}`;
}

export function commandMarkdown(summary: CommandSummary): string {
  return [
    `**Flags beside ${markdownCode(summary.command)}**\n`,
    ...facts(summary, markdownCode).map(([label, flags]) => `- **${label}:** ${flags}`),
  ].join("\n");
}
