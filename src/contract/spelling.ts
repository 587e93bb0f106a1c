import { derived, groupBy } from "../base/collections.js";
import { listed } from "../base/phrases.js";
import { type Command, type Condition, commandsIn, type Entry, type WithList } from "./entries.js";
import { bitsEnum, fieldOf, lastName, type Types, valueName } from "./types.js";
import { kindOf } from "./use-kinds/index.js";
import { globOf, spellGlob, spellPattern } from "./use-kinds/pattern.js";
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
  return spellUnder(types, use, `${ownerOf(use)}.`);
}

/** A use as a person would write it in the registry. */
export function spellShort(types: Types, use: Use): string {
  return spellUnder(types, use, `${shortName(types, ownerOf(use))}.`);
}

/** The same for a new entry, where a star that is only a star has to be escaped. */
export function spellToPaste(types: Types, use: Use): string {
  const spelled = spellShort(types, use);
  if (use.kind !== "string" && use.kind !== "key") return spelled;
  return spelled.replace(spellPattern(use), () => spellGlob(globOf(use)));
}

/** A use without its type. */
export function spellField(types: Types, use: FieldUse): string {
  return spellUnder(types, use, "");
}

function spellUnder(types: Types, use: Use, owner: string): string {
  if (!isFieldUse(use)) return use.kind === "method" ? owner + use.method : owner.slice(0, -1);
  const [kind, field] = [kindOf(use), fieldOf(types, use)];
  const name = owner + field.name;
  return (kind.call ? `${kind.call}(${name})` : name) + kind.spell(use, { types, field });
}

export function spellConditions(types: Types, when: Condition[]): string[] {
  return when.map(({ use, not }) => `${not ? "not " : ""}${spellToPaste(types, use)}`);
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
  const list =
    entry.with && (listed(spellList(types, entry.with, entry.use), "or", most) || "no command");
  const when = entry.when && spellConditions(types, entry.when).join(" and ");
  return `${use}${list ? ` with ${list}` : ""}${when ? ` when ${when}` : ""}`;
}

/** The name under which `Sources.declaration` finds the use. */
export function declarationOf(types: Types, use: Use): string {
  if (!isFieldUse(use)) return spell(types, use);
  const field = fieldOf(types, use);
  const flag = use.kind === "bit" && bitsEnum(types, field)?.values.get(1 << use.bit);
  if (flag) return `${field.bits}.${flag[0]}`;
  if (use.kind !== "value") return `${use.type}.${field.name}`;
  return `${field.type}.${valueName(types, field, use.value)}`;
}
