// A number with no running owner is free, although it is reserved.
//
//     v1 (gone) ── v2 ── HEAD      v1 used 3, v2 reserved it, and HEAD uses it again

import type { Contract } from "../../contract/contract.js";
import type { Range } from "../../contract/types.js";
import { hasNumber, typesAs } from "../compare/counterparts.js";
import { changesBetween } from "../compare/errors.js";
import { onThisLine, type Running, type Timeline, upTo } from "./timeline.js";

/** Nobody frees more than this at once, and a range may run to 2^29. */
const MAX_NUMBERS = 1000;

/** `released` without the reservations of free numbers that `next` gives up. */
export function withoutFreeNumbers(
  timeline: Timeline,
  release: Running,
  released: Contract,
  next: Contract,
): Contract {
  const gone = upTo(timeline.gone, release);
  if (gone.length === 0) return released;
  const running = upTo(onThisLine(timeline), release);
  const isFree = (member: { type: string; number: number }): boolean => {
    const isUsedBy = (lock: Contract | undefined): boolean =>
      lock !== undefined && hasNumber(member, lock, next);
    if (running.some(({ contract }) => isUsedBy(contract))) return false;
    // A number that no lock used was reserved before the first of them.
    return gone.some((each) => each.ancestors === 0n || isUsedBy(each.contract()));
  };
  const free = changesBetween(released, next)
    .flatMap((change) => {
      if (change.kind === "number-reused") return [change];
      if (change.kind !== "reservation-dropped" || change.to - change.from >= MAX_NUMBERS)
        return [];
      const { type, from, to } = change;
      return Array.from({ length: to - from + 1 }, (_, index) => ({ type, number: from + index }));
    })
    .filter(isFree);
  if (free.length === 0) return released;

  const [messages, enums] = [new Map(released.messages), new Map(released.enums)];
  for (const { type, number } of free) {
    for (const { name } of typesAs(type, released, next)) {
      const [message, values] = [messages.get(name), enums.get(name)];
      if (message) messages.set(name, { ...message, reserved: without(message.reserved, number) });
      if (values) enums.set(name, { ...values, reserved: without(values.reserved, number) });
    }
  }
  return { ...released, messages, enums };
}

function without(ranges: Range[], number: number): Range[] {
  return ranges
    .flatMap(([from, to]): Range[] => [
      [from, Math.min(to, number - 1)],
      [Math.max(from, number + 1), to],
    ])
    .filter(([from, to]) => from <= to);
}
