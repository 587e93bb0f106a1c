// Resolves an entry of `covers` or `harmless`: a use, and its `with`.

import { sortedBy, uniqueBy } from "../../base/collections.js";
import { listed } from "../../base/phrases.js";
import type { Contract, Roots } from "../../contract/contract.js";
import {
  type Command,
  conditionKey,
  type Entry,
  listOf,
  type WithList,
} from "../../contract/entries.js";
import { halvesAt, rootsOf } from "../../contract/reach.js";
import { decisionKey, decisionOf, isCommand } from "../../contract/semantics/decisions.js";
import { possibleWith } from "../../contract/semantics/travels-with.js";
import {
  shortName,
  spellCommand,
  spellList,
  spellShort,
  withSuffix,
} from "../../contract/spelling.js";
import { fieldOf, type Types } from "../../contract/types.js";
import { NameError, NoSuchName } from "../../contract/use-kinds/kind.js";
import { hasInnerStar } from "../../contract/use-kinds/pattern.js";
import { isFieldUse, isPossible, ownerOf, type Use } from "../../contract/uses.js";
import { resolveCondition } from "./conditions.js";
import type { ContractScope } from "./spelling.js";
import { memberOf, resolveUse } from "./spelling.js";
import type { Registry } from "./validate.js";
import type { Path } from "./yaml.js";

export interface EntryData {
  use?: string;
  with?: "any" | (string | undefined)[];
  when?: (string | undefined)[];
}

/** Runs `resolve`, and reports a name that it cannot resolve at `path`. */
export function attempt<T>(registry: Registry, path: Path, resolve: () => T): T | undefined {
  try {
    return resolve();
  } catch (error) {
    if (!(error instanceof NameError)) throw error;
    const [section, word, key] = path;
    const isCovered = section === "words" && key === "covers" && path.at(-1) === "use";
    const wayOut =
      isCovered && error instanceof NoSuchName
        ? ` If the feature was deleted, run \`capword retire ${String(word)} --why TEXT\`.`
        : "";
    registry.reject(path, error.message + wayOut);
    return undefined;
  }
}

export function resolveEntry(
  registry: Registry,
  scope: ContractScope,
  data: EntryData,
  path: Path,
): Entry | undefined {
  const entry = resolveLimitedUse(registry, scope, data, path);
  if (!entry) return undefined;
  if (hasInnerStar(data.use ?? "")) entry.innerStar = true;
  const conditions = (data.when ?? []).map((item, index) =>
    item === undefined
      ? undefined
      : attempt(registry, [...path, "when", index], () => resolveCondition(scope, entry.use, item)),
  );
  const resolved = conditions.filter((condition) => condition !== undefined);
  if (resolved.length < conditions.length) return undefined;
  if (resolved.length > 0) entry.when = sortedBy(uniqueBy(resolved, conditionKey), conditionKey);
  return entry;
}

function resolveLimitedUse(
  registry: Registry,
  scope: ContractScope,
  data: EntryData,
  path: Path,
): Entry | undefined {
  const { use: spelling, with: list } = data;
  if (spelling === undefined) return undefined;
  const use = attempt(registry, [...path, "use"], () => {
    const resolved = resolveUse(scope, spelling);
    // Calling a zero harmless is true, if idle. A word or a list on one would guard nothing.
    requireOnWire(scope.types, resolved, path[0] === "harmless" && !Array.isArray(list));
    return resolved;
  });
  if (!use) return undefined;
  if (list === undefined) return { use };
  if (list === "any") return { use, deliberate: true };
  const items = list.map((item, index) =>
    item === undefined
      ? undefined
      : attempt(registry, [...path, "with", index], () => resolveCommand(scope, use, item)),
  );
  const resolved = items.filter((item) => item !== undefined);
  if (resolved.length < list.length) return undefined;
  return attempt(registry, [...path, "with"], () => ({
    use,
    with: joinList(scope.types, use, resolved),
  }));
}

function requireOnWire(contract: Contract, use: Use, allowsZero: boolean): void {
  if (
    use.kind === "root" &&
    !rootsOf(contract).some((root) => !root.method && root.type === use.type)
  ) {
    throw new NameError(
      `${spellShort(contract, use)} is not a root message under protocol.sends. Name one of its fields, or the field or method that carries it.`,
    );
  }
  if (use.kind === "count" && !isPossible(contract, use)) {
    throw new NameError(
      `${spellShort(contract, use)} holds only where the field is empty, and then no message sets it. Put that under "when" of another use.`,
    );
  }
  if (!allowsZero && isFieldUse(use) && !isPossible(contract, use)) {
    throw new NameError(
      `${spellShort(contract, use)} is the zero of a field with implicit presence, so no message ever sets it. Name another value, or make the field optional.`,
    );
  }
}

function resolveCommand(scope: ContractScope, use: Use, spelling: string): Command {
  const item = resolveUse(scope, qualify(scope.types, use, spelling.trim()));
  if (isCommand(scope.types, item)) return item;
  throw new NameError(
    `${spelling} is not a command. "with" lists arms of a oneof, values of a singular enum field, or methods, services and the messages of protocol.sends.`,
  );
}

/** A bare name belongs to the use's own message, unless only a service or a method has it. */
function qualify(types: Types & Pick<Roots, "serves">, use: Use, spelling: string): string {
  const name = /^(\w+)\s*(?:=|$)/.exec(spelling)?.[1];
  if (name === undefined) return spelling;
  const owner = ownerOf(use);
  const own = use.kind === "method" ? halvesAt(types, `${owner}/${use.method}`)?.sent : owner;
  if (own !== undefined && memberOf(types, own, name)) return `.${own}.${spelling}`;
  if (withSuffix(types, name).length > 0) return spelling;
  if (name === "any") throw new NameError('Write "with: any" without brackets.');
  const elsewhere = [...types.messages.keys(), ...types.services.keys()].find((type) =>
    memberOf(types, type, name),
  );
  const short = shortName(types, own ?? owner);
  if (elsewhere === undefined) return `${short}.${spelling}`;
  throw new NameError(
    `${short} has no arm "${name}", and a bare name is an arm of the use's own message. Did you mean ${shortName(types, elsewhere)}.${spelling}?`,
  );
}

function joinList(contract: Contract, use: Use, items: Command[]): WithList {
  const spelled = spellShort(contract, use);
  if (use.kind === "field" && fieldOf(contract, use).kind === "enum") {
    throw new NameError(
      `${spelled} is a whole enum field, which takes no list. Name the value: ${spelled} = VALUE.`,
    );
  }
  const decisions = uniqueBy(items, (item) => decisionKey(decisionOf(contract, item)));
  if (decisions.length > 1) {
    const names = listed(decisions.map((command) => spellCommand(contract, command, use)));
    throw new NameError(
      `${names} are not alternatives of one choice. Give each choice an entry of its own.`,
    );
  }
  const choice = listOf(items);
  if (items.length > 0 && possibleWith(contract, use, items).length === 0) {
    throw new NameError(
      `This list can never hold: no message has ${spelled} with ${listed(spellList(contract, choice, use), "or")}. The choice must be at or around the use.`,
    );
  }
  return choice;
}
