// Resolves each word's `announced`.

import { receivedTypes } from "../../contract/reach.js";
import { spellShort } from "../../contract/spelling.js";
import { NameError } from "../../contract/use-kinds/kind.js";
import { type FieldUse, isFieldUse, isPossible, useKey } from "../../contract/uses.js";
import { resolveStrictly } from "./conditions.js";
import { attempt } from "./entries.js";
import type { ContractScope } from "./spelling.js";
import type { Registry } from "./validate.js";

/** Sets it on the contract's words. A retired word keeps its own, since agents still send it. */
export function resolveAnnouncements(registry: Registry, scope: ContractScope): void {
  const owners = new Map<string, string>();
  for (const [name, data] of Object.entries(registry.data.words ?? {})) {
    const [word, spelling] = [scope.types.words.get(name), data?.announced];
    if (!word || spelling === undefined) continue;
    word.announced = attempt(registry, ["words", name, "announced"], () => {
      const use = resolveAnnounced(scope, spelling);
      const owner = owners.get(useKey(use));
      // One version may bring several abilities.
      const isVersion = use.kind === "number" && use.operator !== "=";
      const retired = [word, owner === undefined ? undefined : scope.types.words.get(owner)].filter(
        (each) => each?.retired !== undefined,
      );
      const wayOut = retired.length > 0 ? " If two lines released both, retire both." : "";
      if (owner !== undefined && !isVersion && retired.length < 2)
        throw new NameError(
          `${owner} is already announced by ${spellShort(scope.types, use)}, so every agent that has it would seem to have ${name} too. Give ${name} a bit or a value of its own.${wayOut}`,
        );
      owners.set(useKey(use), name);
      return use;
    });
  }
}

function resolveAnnounced(scope: ContractScope, spelling: string): FieldUse {
  const { types } = scope;
  const use = resolveStrictly(scope, spelling);
  if (!isFieldUse(use) || !receivedTypes(types).has(use.type)) {
    throw new NameError(
      `${spellShort(types, use)} is not a field of a message that agents send. List that message, or its service, under protocol.receives.`,
    );
  }
  if (isPossible(types, use)) return use;
  throw new NameError(
    `No message ever sets ${spellShort(types, use)}, so no agent could announce it.`,
  );
}
