import { derived, groupBy } from "../support/collections.js";
import { listed } from "../support/phrases.js";
import { type Command, commandsIn, type Entry, type WithList } from "./entries.js";
import { fieldOf, lastName, type Types, valueName } from "./types.js";
import { kindOf } from "./use-kinds/index.js";
import { type FieldUse, isFieldUse, ownerOf, type Use } from "./uses.js";

const byLastName = derived((types: Types) =>
  groupBy([...types.messages.keys(), ...types.services.keys()], lastName),
);

/** The messages and services that `suffix` could name. A full name names only its own. */
export function withSuffix(types: Types, suffix: string): string[] {
  const namesakes = byLastName(types).get(lastName(suffix)) ?? [];
  const exact = suffix.replace(/^\./, "");
  return namesakes.includes(exact) ? [exact] : namesakes.filter((n) => n.endsWith(`.${suffix}`));
}

/** The shortest unambiguous suffix of a full name. */
export function shortName(types: Types, name: string): string {
  const parts = name.split(".");
  for (let count = 1; count < parts.length; count++) {
    const suffix = parts.slice(-count).join(".");
    const found = withSuffix(types, suffix);
    if (found.length === 1 && found[0] === name) return suffix;
  }
  return name;
}

/** A use with its type's full name. */
export function spell(types: Types, use: Use): string {
  return ownerOf(use) + spellMember(types, use);
}

/** A use as a person would write it in the registry. */
export function spellShort(types: Types, use: Use): string {
  return shortName(types, ownerOf(use)) + spellMember(types, use);
}

function spellMember(types: Types, use: Use): string {
  if (isFieldUse(use)) return `.${spellField(types, use)}`;
  return use.kind === "method" ? `.${use.method}` : "";
}

/** A use without its type. */
export function spellField(types: Types, use: FieldUse): string {
  const field = fieldOf(types, use);
  return field.name + kindOf(use).spell(use, { types, field });
}

/** An item of a `with` list, as it is written beside `use`. */
export function spellCommand(types: Types, command: Command, use?: Use): string {
  const isBare = command.kind === "field" && use && ownerOf(use) === command.type;
  return isBare ? spellField(types, command) : spellShort(types, command);
}

export function spellList(types: Types, list: WithList, use?: Use): string[] {
  return commandsIn(list).map((command) => spellCommand(types, command, use));
}

/** An entry within a sentence: `Command.force with start or stop`. */
export function describe(types: Types, entry: Entry, most?: number): string {
  const use = spellShort(types, entry.use);
  if (!entry.with) return use;
  return `${use} with ${listed(spellList(types, entry.with, entry.use), "or", most) || "no command"}`;
}

/** The name under which `Sources.declaration` finds the use. */
export function declarationOf(types: Types, use: Use): string {
  if (!isFieldUse(use)) return spell(types, use);
  const field = fieldOf(types, use);
  if (use.kind !== "value") return `${use.type}.${field.name}`;
  return `${field.type}.${valueName(types, field, use.value)}`;
}
