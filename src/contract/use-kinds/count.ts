import { isSingular } from "../types.js";
import { type Bound, boundKey, canHold, isWithin } from "./bound.js";
import type { UseKind } from "./kind.js";
import { misfit } from "./misfit.js";

/** The message has so many elements in a list or a map. An empty one is not set, so it has no use. */
export const count: UseKind<Bound> = {
  form: "count(Type.field) > 1",
  call: "count",
  syntax: /^(!=|[<>]=?|=)\s*(\d{1,9})$/,
  read([operator, written], { field }, name) {
    if (isSingular(field)) throw misfit(name, "a list or a map", field);
    return { operator, bound: String(Number(written)) } as Bound;
  },
  spell: ({ operator, bound }) => ` ${operator} ${bound}`,
  key: (use) => `:count${boundKey(use)}`,
  isPossible: (use, { field }) => !isSingular(field) && canHold(use, [1n, 2n ** 31n], false),
  matches: (use, setting) => setting.count !== undefined && isWithin(use, BigInt(setting.count)),
  cuts: ({ bound }) => ({ counts: [BigInt(bound)] }),
};
