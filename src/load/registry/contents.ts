// Resolves `protocol.embedded` and `protocol.bits`, which say what a field holds where its type does not.

import { listed, suggestion } from "../../base/phrases.js";
import { onlyMessageIn } from "../../contract/masks.js";
import {
  ANY,
  FIELD_MASK,
  type Field,
  fieldOf,
  integerRange,
  lastName,
  type Types,
} from "../../contract/types.js";
import { NameError } from "../../contract/use-kinds/kind.js";
import { attempt } from "./entries.js";
import type { ProtocolData } from "./schema.js";
import { resolveType, resolveUse } from "./spelling.js";
import type { Registry } from "./validate.js";

/** Marks the fields of `types`, and says whether all went well. */
export function declareContents(registry: Registry, data: ProtocolData, types: Types): boolean {
  const before = registry.problems.length;
  const scope = { types, declared: types };
  const fieldNamed = (name: string): Field | undefined => {
    const use = resolveUse(scope, name);
    return use.kind === "field" ? fieldOf(types, use) : undefined;
  };
  const messageNamed = (name = ""): string => {
    const type = resolveType(scope, name);
    if (!types.messages.has(type)) throw new NameError(`${name} is a service, not a message.`);
    return type;
  };

  for (const [name, held] of Object.entries(data.embedded ?? {})) {
    attempt(registry, ["protocol", "embedded", name], () => {
      const field = fieldNamed(name);
      if (field?.type === ANY) field.holds = [...new Set([held].flat().map(messageNamed))].sort();
      else if (field?.type === FIELD_MASK) {
        if (Array.isArray(held))
          throw new NameError(`${name} is a FieldMask. Name one message, without brackets.`);
        field.masks = messageNamed(held);
      } else if (field?.type !== "bytes")
        throw new NameError(
          `${name} is not a bytes field or an Any, so it cannot hold an encoded message.`,
        );
      else if (Array.isArray(held))
        throw new NameError(
          `${name} is a bytes field, which does not say what it holds. Name one message, without brackets.`,
        );
      else field.embedded = messageNamed(held);
    });
  }
  for (const message of types.messages.values())
    for (const field of message.fields.values()) {
      const only = field.type === FIELD_MASK ? onlyMessageIn(message) : undefined;
      if (only !== undefined) field.masks ??= only;
    }
  for (const [name, written = ""] of Object.entries(data.bits ?? {})) {
    attempt(registry, ["protocol", "bits", name], () => {
      const field = fieldNamed(name);
      if (!field || !integerRange(field))
        throw new NameError(`${name} is not an integer field, so it cannot hold bits.`);
      field.bits = enumNamed(types, written);
    });
  }
  return registry.problems.length === before;
}

function enumNamed({ enums }: Types, written: string): string {
  const name = written.replace(/^\./, "");
  const found = enums.has(name)
    ? [name]
    : [...enums.keys()].filter((each) => each.endsWith(`.${name}`));
  if (found.length > 1)
    throw new NameError(`${written} is ambiguous. Write ${listed(found.sort(), "or")}.`);
  if (found[0] !== undefined) return found[0];
  throw new NameError(
    `There is no enum "${written}".${suggestion(lastName(name), [...enums.keys()].map(lastName))}`,
  );
}
