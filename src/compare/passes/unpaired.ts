// Entries on types and methods that the side-by-side walk does not pair: those that are new, and
// those that only a new field or root leads to. No released message is there to compare, so they
// are compared by name.
import { missingUse, type Naming, namings } from "../../model/contract.js";
import { lastName } from "../../model/types.js";
import { alternatives, choiceKey, isFieldUse, localKey, ownerOf } from "../../model/uses.js";
import type { Change } from "../changes.js";
import type { Comparison } from "../comparison.js";
import type { Side } from "../pairs.js";

export function diffStrays(comparison: Comparison): Change[] {
  const strays = (side: Side): Naming[] => {
    const placed = new Set(
      comparison.sites.all.flatMap((site) => site[side].map(({ entry }) => entry)),
    );
    return namings(comparison[side]).filter(({ entry }) => !placed.has(entry));
  };
  const [before, after] = [strays("before"), strays("after")];
  const released = new Set(before.flatMap(keysOf));
  const kept = new Set(before.length > 0 ? namings(comparison.after).flatMap(keysOf) : []);
  const isAmong = (keys: Set<string>, naming: Naming): boolean =>
    keys.has(keysOf({ ...naming, entry: { use: naming.entry.use } })[0] ?? "") ||
    keysOf(naming).every((key) => keys.has(key));

  const gained = after
    .filter((naming) => !isAmong(released, naming))
    .flatMap(({ word, entry }): Change[] => {
      if (word === undefined) return [{ kind: "harmless-changed", source: entry }];
      const isReleased = ["frozen", "edited"].includes(comparison.standing({ word }));
      return isReleased
        ? [{ kind: "covers-grew", word, source: entry, entry, provisional: false }]
        : [];
    });
  const lost = before.flatMap(({ word, entry }): Change[] => {
    if (word === undefined || comparison.standing({ word }) !== "frozen") return [];
    const isLost =
      isFieldUse(entry.use) &&
      !missingUse(comparison.after, entry) &&
      !isAmong(kept, { word, entry });
    return isLost ? [{ kind: "covers-shrank", word, entry, provisional: false }] : [];
  });
  return [...gained, ...lost];
}

/** One key for each command. A message's package is not on the wire, but a service's is. */
function keysOf({ word, entry }: Naming): string[] {
  const commands = entry.with ? alternatives(entry.with) : [undefined];
  const owner = isFieldUse(entry.use) ? lastName(entry.use.type) : ownerOf(entry.use);
  return commands.map((command) => {
    const loose =
      command?.kind === "methods"
        ? { ...command, methods: command.methods.map(lastName) }
        : command;
    return `${word ?? ""} ${owner} ${localKey(entry.use)} ${choiceKey(loose, lastName)}`;
  });
}
