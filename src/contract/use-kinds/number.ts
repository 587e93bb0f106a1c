import { integerRange } from "../types.js";
import { type Bound, boundKey, canHold, INTEGER, isWithin, readInteger } from "./bound.js";
import { NameError, type UseKind } from "./kind.js";
import { misfit } from "./misfit.js";

/** The message gives an integer field, or one of its elements, such a number. */
export const number: UseKind<Bound> = {
  form: "Type.field > 100",
  syntax: /^(!=|[<>]=?|=(?=\s*-?\d))\s*(-?[\w.]+)$/,
  read([operator, written = ""], { field }, name) {
    const range = integerRange(field);
    if (!range && field.kind === "enum" && operator === "!=")
      throw new NameError(
        `${name} is an enum field, which takes no !=. Name each value that counts or, in a condition, write not ${name} = ${written}.`,
      );
    if (!range) throw misfit(name, "an integer field", field);
    if (!INTEGER.test(written))
      throw new NameError(`${written} is not a whole number. Write one such as 100, -1 or 0xff.`);
    const bound = readInteger(written);
    const use = { operator, bound: String(bound) } as Bound;
    if (bound < range[0] || bound > range[1] || !canHold(use, range, true))
      throw new NameError(
        `${name} is a ${field.type}, which runs from ${range[0]} to ${range[1]}. Choose a bound inside that.`,
      );
    return use;
  },
  spell: ({ operator, bound }) => ` ${operator} ${bound}`,
  key: (use) => `:number${boundKey(use)}`,
  isPossible(use, { field }) {
    const range = integerRange(field);
    return range !== undefined && canHold(use, range, field.label !== "implicit");
  },
  matches: (use, setting) => setting.number !== undefined && isWithin(use, setting.number),
  cuts: ({ bound }) => ({ bounds: [BigInt(bound)] }),
};
