import { scalarOf } from "../types.js";
import { NameError, type UseKind } from "./kind.js";

/** The message gives a `bool` or a `BoolValue`, or one of its elements, this value. */
export const bool: UseKind<{ is: boolean }> = {
  form: "Type.field = false",
  // An enum may have a value that is named `false`, so `value` sees a spelling first, and passes it on.
  syntax: /^=\s*(true|false)$/,
  read([written], { field }, name) {
    if (field.label === "implicit")
      throw new NameError(
        `${name} is a plain bool, which is sent only when it is true. Name the field alone or, in a condition, write not ${name}.`,
      );
    if (written === "true" || written === "false") return { is: written === "true" };
    throw new NameError(`${name} is a bool. Write ${name} = true or ${name} = false.`);
  },
  spell: ({ is }) => ` = ${is}`,
  key: ({ is }) => `:bool=${is}`,
  isPossible: ({ is }, { field }) =>
    scalarOf(field) === "bool" && (is || field.label !== "implicit"),
  matches: ({ is }, setting) => setting.bool === is,
  cuts: ({ is }) => ({ bools: [is] }),
};
