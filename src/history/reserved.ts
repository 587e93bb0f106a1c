// A reserved number is free again once every release that used it is gone.
import type { Change } from "../compare/changes.js";
import { numbersOf } from "../compare/collisions.js";
import { pairTypes } from "../compare/pairs.js";
import type { Contract } from "../model/contract.js";
import type { Release } from "../model/releases.js";
import { type EnumType, inRanges, type MessageType, type Range } from "../model/types.js";
import { derived } from "../support/collections.js";

/** Nobody frees more than this at once, and a range may run to 2^29. */
const MAX_NUMBERS = 1000;

/**
 * `released` without the reservations that these changes give up, where no running agent knows the
 * number. `earlier` are the releases up to and including it, oldest first.
 */
export function withoutFreedNumbers(
  released: Contract,
  next: Contract,
  changes: Change[],
  earlier: () => Release[],
  isGone: (release: Release) => boolean,
): Contract {
  const wanted = changes.flatMap((change): [string, Range][] => {
    if (change.kind === "number-reused") return [[change.type, [change.number, change.number]]];
    return change.kind === "reservation-dropped" && change.to - change.from < MAX_NUMBERS
      ? [[change.type, [change.from, change.to]]]
      : [];
  });
  if (wanted.length === 0 || !earlier().some(isGone)) return released;
  const used = derived((release: Release) => numbersOf(release.contract(), next));
  const isFree = (type: string, number: number): boolean => {
    const users = earlier().filter((release) => used(release).has(`${type} ${number}`));
    // A number that no lock used was reserved before the first of them.
    return (users.length > 0 ? users : earlier().slice(0, 1)).every(isGone);
  };

  const copy = {
    ...released,
    messages: new Map(released.messages),
    enums: new Map(released.enums),
  };
  for (const [type, [from, to]] of wanted) {
    for (let number = from; number <= to; number++) {
      if (!isFree(type, number)) continue;
      for (const name of releasedNames(released, next, type)) {
        const [message, values] = [copy.messages.get(name), copy.enums.get(name)];
        if (message) copy.messages.set(name, unreserved(message, number));
        if (values) copy.enums.set(name, unreserved(values, number));
      }
    }
  }
  return copy;
}

/** What a message or an enum of `next` was called. */
function releasedNames(released: Contract, next: Contract, type: string): string[] {
  return pairTypes(released, next).pairs.flatMap(({ before, after }) => [
    ...(after.name === type ? [before.name] : []),
    ...[...after.fields.values()].flatMap((field) =>
      field.kind === "enum" && field.type === type
        ? (before.fields.get(field.number)?.type ?? [])
        : [],
    ),
  ]);
}

function unreserved<T extends MessageType | EnumType>(type: T, number: number): T {
  if (!inRanges(type.reserved, number)) return type;
  const reserved = type.reserved
    .flatMap(([from, to]): Range[] => [
      [from, Math.min(to, number - 1)],
      [Math.max(from, number + 1), to],
    ])
    .filter(([from, to]) => from <= to);
  return { ...type, reserved };
}
