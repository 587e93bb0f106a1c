// The YAML that findings offer to paste.

import { derived } from "../../base/collections.js";
import { type Contract, derivedConstant } from "../../contract/contract.js";
import { commandsIn, type Entry } from "../../contract/entries.js";
import { isFlag, severalCommands } from "../../contract/semantics/travels-with.js";
import {
  spellCommand,
  spellConditions,
  spellField,
  spellList,
  spellShort,
  spellToPaste,
} from "../../contract/spelling.js";
import { fieldOf, lastName, settingValues, valueName } from "../../contract/types.js";
import { isFieldUse, ownerOf, type Use } from "../../contract/uses.js";

export const PLACEHOLDER = "…";

export function indented(lines: string[], spaces = 2): string[] {
  return lines.map((line) => " ".repeat(spaces) + line);
}

/** Keys are quoted, since a commit id may read as a number. */
export function goneYaml(keys: string[]): string[] {
  return ["gone:", ...indented(keys.map((key) => `${JSON.stringify(key)}: ${PLACEHOLDER}`))];
}

function yamlUse(spelled: string): string {
  return spelled.includes('"') ? `'${spelled.replaceAll("'", "''")}'` : spelled;
}

/** An item of `covers` or, with `why`, of `harmless`. */
export function entryYaml(contract: Contract, entry: Entry, why?: string): string[] {
  const use = yamlUse(spellToPaste(contract, entry.use));
  const list = entry.with
    ? `[${spellList(contract, entry.with, entry.use).join(", ")}]`
    : entry.deliberate && "any";
  const rest = [
    ...(list ? [`with: ${list}`] : []),
    ...(entry.when
      ? [`when: [${spellConditions(contract, entry.when).map(yamlUse).join(", ")}]`]
      : []),
    ...(why ? [`why: ${why}`] : []),
  ];
  return rest.length > 0 ? [`- use: ${use}`, ...indented(rest)] : [`- ${use}`];
}

/** The entry as a new word must write it: a flag gets every command that it can travel with. */
export function qualify(contract: Contract, entry: Entry): Entry[] {
  const { when } = entry;
  return withCommands(contract, entry).map((each) => (when ? { ...each, when } : each));
}

function withCommands(contract: Contract, entry: Entry): Entry[] {
  const { use } = entry;
  if (entry.with && entry.with.kind !== "none") return [entry];
  const commands = isFlag(contract, use) ? severalCommands(contract, use) : undefined;
  if (!commands) return [{ use }];
  if (entry.with) return [{ use, deliberate: true }];
  if (use.kind !== "field" || fieldOf(contract, use).kind !== "enum")
    return [{ use, with: commands }];
  const values = settingValues(contract, fieldOf(contract, use));
  if (values.length === 0) return [{ use, deliberate: true }];
  return values.map((value) => ({ use: { ...use, kind: "value", value }, with: commands }));
}

/** A new word for the entry. Its name starts with `family`, where that is given. */
export function wordYaml(contract: Contract, entry: Entry, family?: string): string[] {
  const covers = qualify(contract, entry).flatMap((each) => entryYaml(contract, each));
  const body = [`means: ${PLACEHOLDER}`, `why: ${PLACEHOLDER}`, "covers:", ...indented(covers)];
  return [`${freeName(contract, entry, family)}:`, ...indented(body)];
}

const constantsOf = derived(
  (contract: Contract) =>
    new Set(
      [...contract.words.values()].flatMap(({ name, constant }) => [
        derivedConstant(name),
        constant.typescript,
        constant.rust,
      ]),
    ),
);

function freeName(contract: Contract, entry: Entry, family?: string): string {
  const [command] = family !== undefined && entry.with ? commandsIn(entry.with) : [];
  const commandName = command && lastName(spellCommand(contract, command, entry.use));
  const leaf = commandName ?? leafName(contract, entry.use);
  const parts = [family ?? kebab(lastName(ownerOf(entry.use))), kebab(leaf)].filter(Boolean);
  const name = parts
    .join(".")
    .replace(/^(?![a-z])/i, "word.")
    .slice(0, 120);
  let free = name;
  for (let count = 2; constantsOf(contract).has(derivedConstant(free)); count++)
    free = `${name}-${count}`;
  return free;
}

function leafName(contract: Contract, use: Use): string {
  if (!isFieldUse(use)) return use.kind === "method" ? use.method : "";
  const field = fieldOf(contract, use);
  if (use.kind === "value") return valueName(contract, field, use.value);
  if (use.kind === "string" || use.kind === "key") return `${field.name} ${use.text}`;
  return use.kind === "held" ? lastName(use.message) : spellField(contract, use);
}

function kebab(name: string): string {
  return (
    name
      .replace(/([a-z0-9])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  ).join("-");
}

export function spellAnnounced(contract: Contract, word: string): string {
  const use = contract.words.get(word)?.announced;
  return use ? spellShort(contract, use) : "its name";
}
