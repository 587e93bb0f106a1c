import { known } from "../../base/collections.js";
import { suggestion } from "../../base/phrases.js";
import { lastName, scalarOf, valueName } from "../types.js";
import { bool } from "./bool.js";
import { NameError, NoSuchName, type UseKind } from "./kind.js";
import { misfit } from "./misfit.js";

/** The message gives an enum field, or one of its elements, this value. */
export const value: UseKind<{ value: number }> = {
  form: "Type.field = VALUE",
  syntax: /^=\s*(-?\w+)$/,
  read([written = ""], { types, field }, name) {
    if (scalarOf(field) === "bool")
      return { kind: "bool", ...bool.read([written], { types, field }, name) };
    if (scalarOf(field) === "string")
      throw new NameError(
        `${name} is not an enum field. Put the string in quotes: ${name} = "${written}".`,
      );
    if (field.kind !== "enum") throw misfit(name, "an enum field", field);
    const { values } = known(types.enums, field.type);
    for (const [number, names] of values) if (names.includes(written)) return { value: number };
    throw new NoSuchName(
      `${lastName(field.type)} has no value "${written}".${suggestion(written, [...values.values()].flat())}`,
    );
  },
  spell: (use, { types, field }) => ` = ${valueName(types, field, use.value)}`,
  key: (use) => `=${use.value}`,
  isPossible: (use, { types, field }) =>
    field.kind === "enum" &&
    known(types.enums, field.type).values.has(use.value) &&
    (use.value !== 0 || field.label !== "implicit"),
  matches: (use, setting) => use.value === setting.value,
  cuts: () => ({}),
  indexed: {
    candidates: (setting) => (setting.value === undefined ? [] : [{ value: setting.value }]),
    least: (use) => ({ value: use.value }),
  },
};
