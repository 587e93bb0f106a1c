import { ANY, type Field, hasStringKeys, integerRange, isSingular, scalarOf } from "../types.js";
import { NameError } from "./kind.js";
import { holdsText } from "./pattern.js";

/** The error for a form that does not fit its field. It offers the forms that do. */
export function misfit(name: string, wanted: string, field: Field): NameError {
  const forms = [
    field.kind === "enum" && `Write the value without quotes: ${name} = VALUE.`,
    holdsText(field) && `For a string, write ${name} = "text" or ${name} ~ "a*b".`,
    hasStringKeys(field) && `For a key, write ${name}["key"].`,
    integerRange(field) && `For a number, write ${name} > 100 or ${name} & 0x4.`,
    scalarOf(field) === "bool" &&
      field.label !== "implicit" &&
      `For a bool, write ${name} = false.`,
    field.type === ANY && `For what it holds, write ${name} is pkg.Message.`,
    !isSingular(field) && `For its size, write count(${name}) > 1.`,
  ].filter(Boolean);
  return new NameError(
    `${name} is not ${wanted}. ${forms.join(" ") || `Name the field alone: ${name}.`}`,
  );
}
