// The `capword add` command that a finding offers.
import { relativePath } from "../../base/paths.js";
import type { Entry } from "../../contract/entries.js";
import { PLACEHOLDER } from "../../contract/fixes.js";
import type { Project } from "../../contract/project.js";
import { spellConditions, spellList, spellToPaste } from "../../contract/spelling.js";
import { freeName, type NewWord, qualify } from "./fixes.js";

/** Adds the word that `addWord` drafts. It leaves out what only a person knows, so `add` asks. */
export function addCommand(
  { contract, paths, isReverse }: Pick<Project, "contract" | "paths" | "isReverse">,
  entry: Entry,
  { family, tightens }: NewWord = {},
): string {
  const entries = qualify(contract, entry);
  // They differ only in their use.
  const [first = entry] = entries;
  const list = first.with
    ? spellList(contract, first.with, first.use)
    : first.deliberate && ["any"];
  const conditions = first.when ? spellConditions(contract, first.when) : [];
  const registry = relativePath(paths.cwd, paths.registry);
  const isNearest = /^(\.\.\/)*capabilities\.yaml$/.test(registry);
  return [
    ...["capword", "add", freeName(contract, entry, family)],
    ...(isNearest ? [] : ["--registry", registry]),
    ...(isReverse ? ["--reverse"] : []),
    ...entries.flatMap(({ use }) => ["--covers", spellToPaste(contract, use)]),
    ...(list ? ["--with", list.join(",")] : []),
    ...conditions.flatMap((condition) => ["--when", condition]),
    ...(tightens ? ["--tightens", PLACEHOLDER] : []),
  ]
    .map(shellQuoted)
    .join(" ");
}

/** A POSIX shell expands nothing between single quotes. */
function shellQuoted(text: string): string {
  return /^[\w.,/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
