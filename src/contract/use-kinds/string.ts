import type { UseKind } from "./kind.js";
import { misfit } from "./misfit.js";
import {
  globOf,
  holdsText,
  leastText,
  matchesPattern,
  type Pattern,
  patternKey,
  patternsMatching,
  QUOTED,
  readPattern,
  spellPattern,
} from "./pattern.js";

/** The message gives a string field, or one of its elements, this text, or a `FieldMask` this path. */
export const string: UseKind<Pattern> = {
  form: 'Type.field = "text"',
  syntax: new RegExp(`^=\\s*(${QUOTED})$`),
  read([quoted = ""], { field }, name) {
    if (holdsText(field)) return readPattern(quoted, name);
    throw misfit(name, "a string field", field);
  },
  spell: (use) => ` = ${spellPattern(use)}`,
  key: (use) => `:string${patternKey(use)}`,
  isPossible: (use, { field }) =>
    holdsText(field) && (use.text !== "" || field.label !== "implicit"),
  matches: (use, setting) => matchesPattern(use, setting.text),
  cuts: (use) => ({ texts: [globOf(use)] }),
  indexed: {
    candidates: (setting) => patternsMatching(setting.text),
    least: (use) => ({ text: leastText(use) }),
  },
};
