import type { UseKind } from "./kind.js";

/** The message sets this field or arm, to anything. */
export const field: UseKind<object> = {
  form: "Type.field",
  syntax: /^$/,
  read: () => ({}),
  spell: () => "",
  key: () => "",
  isPossible: () => true,
  matches: () => true,
  cuts: () => ({}),
  indexed: {
    candidates: () => [{}],
    least: () => ({}),
  },
};
