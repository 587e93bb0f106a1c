import { listed, suggestion } from "../../base/phrases.js";
import { ANY } from "../types.js";
import { NameError, type UseKind } from "./kind.js";
import { misfit } from "./misfit.js";

/** The message holds this type in an `Any`. The type's full name is on the wire. */
export const held: UseKind<{ message: string }> = {
  form: "Type.field is pkg.Message",
  syntax: /^is\s+\.?(\w+(?:\.\w+)*)$/,
  read([written = ""], { types, field, declared = types }, name) {
    if (field.type !== ANY) throw misfit(name, "an Any", field);
    const all = field.holds ?? [...declared.messages.keys()];
    const found = all.includes(written)
      ? [written]
      : all.filter((each) => each.endsWith(`.${written}`));
    const [message, other] = found;
    if (other !== undefined)
      throw new NameError(`${written} is ambiguous. Write ${listed(found.sort(), "or")}.`);
    if (message !== undefined) return { message };
    throw new NameError(
      field.holds
        ? `${written} is not listed for ${name} under protocol.embedded.${suggestion(written, all)}`
        : `There is no message "${written}" in the protos that were read.${suggestion(written, all)}`,
    );
  },
  spell: ({ message }) => ` is ${message}`,
  key: ({ message }) => `:is ${message}`,
  isPossible: ({ message }, { field }) =>
    field.type === ANY && (field.holds?.includes(message) ?? true),
  matches: ({ message }, setting) => setting.held === message,
  cuts: ({ message }) => ({ held: [message] }),
};
