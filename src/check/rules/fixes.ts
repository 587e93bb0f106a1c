// The edits that several rules offer.

import { derived } from "../../base/collections.js";
import { type Contract, derivedConstant } from "../../contract/contract.js";
import { commandsIn, type Entry } from "../../contract/entries.js";
import { type Edit, PLACEHOLDER, type YamlValue } from "../../contract/fixes.js";
import { isFlag, severalCommands } from "../../contract/semantics/travels-with.js";
import {
  spellCommand,
  spellConditions,
  spellField,
  spellList,
  spellShort,
  spellToPaste,
} from "../../contract/spelling.js";
import { goName } from "../../contract/twins.js";
import { fieldOf, lastName, settingValues, valueName } from "../../contract/types.js";
import { isFieldUse, ownerOf, type Use } from "../../contract/uses.js";

export function addGone(keys: string[]): Edit {
  const value = Object.fromEntries(keys.map((key) => [key, PLACEHOLDER]));
  return { kind: "add", path: ["gone"], value };
}

export function addHarmless(contract: Contract, entries: Entry[]): Edit {
  const value = entries.map((entry) => entryValue(contract, entry, PLACEHOLDER));
  return { kind: "add", path: ["harmless"], value };
}

export function addCovers(contract: Contract, word: string, entries: Entry[]): Edit {
  const value = entries.map((entry) => entryValue(contract, entry));
  return { kind: "add", path: ["words", word, "covers"], value };
}

export function setInWord(word: string, key: string, value: YamlValue): Edit {
  return { kind: "set", path: ["words", word, key], value };
}

/** An item of `covers` or, with `why`, of `harmless`. */
export function entryValue(contract: Contract, entry: Entry, why?: string): YamlValue {
  const use = spellToPaste(contract, entry.use);
  const list = entry.with ? spellList(contract, entry.with, entry.use) : entry.deliberate && "any";
  const rest = {
    ...(list && { with: list }),
    ...(entry.when && { when: spellConditions(contract, entry.when) }),
    ...(why && { why }),
  };
  return Object.keys(rest).length > 0 ? { use, ...rest } : use;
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

export interface NewWord {
  /** What its name starts with. */
  family?: string;
  tightens?: boolean;
}

/** A new word for the entry. */
export function addWord(
  contract: Contract,
  entry: Entry,
  { family, tightens }: NewWord = {},
): Edit {
  const covers = qualify(contract, entry).map((each) => entryValue(contract, each));
  return {
    kind: "set",
    path: ["words", freeName(contract, entry, family)],
    value: {
      means: PLACEHOLDER,
      why: PLACEHOLDER,
      covers,
      ...(tightens && { tightens: PLACEHOLDER }),
    },
  };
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

const goConstantsOf = derived(
  (contract: Contract) => new Set([...contract.words.values()].map(({ constant }) => constant.go)),
);

function isTaken(contract: Contract, name: string): boolean {
  return (
    constantsOf(contract).has(derivedConstant(name)) || goConstantsOf(contract).has(goName(name))
  );
}

export function freeName(contract: Contract, entry: Entry, family?: string): string {
  const [command] = family !== undefined && entry.with ? commandsIn(entry.with) : [];
  const commandName = command && lastName(spellCommand(contract, command, entry.use));
  const leaf = commandName ?? leafName(contract, entry.use);
  const parts = [family ?? kebab(lastName(ownerOf(entry.use))), kebab(leaf)].filter(Boolean);
  const name = parts
    .join(".")
    .replace(/^(?![a-z])/i, "word.")
    .slice(0, 120);
  let free = name;
  for (let count = 2; isTaken(contract, free); count++) free = `${name}-${count}`;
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
