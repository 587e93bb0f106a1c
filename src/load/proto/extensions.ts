// An extension is a field of the message that it extends, as it is on the wire.

import { type Place, type Problem, report } from "../../base/problems.js";
import type { Field, MessageType } from "../../contract/types.js";

export interface Extension {
  message: MessageType;
  field: Field;
  fullName: string;
  place(): Place;
}

/**
 * Adds each to its message, and gives their places by `pkg.Type.field`. One whose name is taken
 * gets its full name, with `_` for each dot. Messages that no root reaches may hold clashes, as
 * independent files do, so `clashes` keeps those until it is known which matter.
 */
export function addExtensions(extensions: Extension[]): {
  places: Map<string, () => Place>;
  reportClashes(isReached: (type: string) => boolean, problems: Problem[]): void;
} {
  const places = new Map<string, () => Place>();
  const clashes: Extension[] = [];
  for (const extension of extensions.toSorted((a, b) => a.field.number - b.field.number)) {
    const { message, field, fullName, place } = extension;
    if (message.fields.has(field.number)) {
      clashes.push(extension);
      continue;
    }
    const isTaken = [...message.fields.values()].some(({ name }) => name === field.name);
    const name = isTaken ? fullName.replaceAll(".", "_") : field.name;
    const label = field.label === "implicit" ? "explicit" : field.label;
    message.fields.set(field.number, { ...field, name, label, json: `[${fullName}]` });
    places.set(`${message.name}.${name}`, place);
  }
  return {
    places,
    reportClashes(isReached, problems) {
      for (const { message, field, fullName, place } of clashes) {
        if (!isReached(message.name)) continue;
        report(problems, {
          ...place(),
          message: `${fullName} extends ${message.name} with the number ${field.number}, which ${message.fields.get(field.number)?.name} has. Renumber the one that is not released.`,
        });
      }
    },
  };
}
