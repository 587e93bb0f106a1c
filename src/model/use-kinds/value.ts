import * as z from "zod/mini";
import { known } from "../../support/collections.js";
import { suggestion } from "../../support/phrases.js";
import { lastName, valueName } from "../types.js";
import { NameError, type UseKind } from "./kind.js";

/** The message gives an enum field, or one of its elements, this value. */
export const value: UseKind<{ value: number }> = {
  form: "Type.field = VALUE",
  syntax: /^=\s*(-?\w+)$/,
  read([written = ""], { types, field }, name) {
    if (field.kind !== "enum") {
      const hint =
        field.type === "string"
          ? `Put the string in quotes: ${name} = "${written}".`
          : `Name the field alone: ${name}.`;
      throw new NameError(`${name} is not an enum field. ${hint}`);
    }
    const { values } = known(types.enums, field.type);
    for (const [number, names] of values) if (names.includes(written)) return { value: number };
    throw new NameError(
      `${lastName(field.type)} has no value "${written}".${suggestion(written, [...values.values()].flat())}`,
    );
  },
  spell: (use, { types, field }) => ` = ${valueName(types, field, use.value)}`,
  lock: { value: z.int() },
  key: (use) => `=${use.value}`,
  isPossible: (use, { types, field }) =>
    field.kind === "enum" &&
    known(types.enums, field.type).values.has(use.value) &&
    (use.value !== 0 || field.label !== "implicit"),
  matches: (use, setting) => use.value === setting.value,
  candidates: (setting) => (setting.value === undefined ? [] : [{ value: setting.value }]),
  least: (use) => ({ value: use.value }),
};
