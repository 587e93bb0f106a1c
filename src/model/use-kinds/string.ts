import { NameError, type UseKind } from "./kind.js";
import {
  leastText,
  matchesPattern,
  PATTERN_LOCK,
  type Pattern,
  patternKey,
  patternsMatching,
  QUOTED,
  readPattern,
  spellPattern,
} from "./pattern.js";

/** The message gives a string field, or one of its elements, this text. */
export const string: UseKind<Pattern> = {
  form: 'Type.field = "text"',
  syntax: new RegExp(`^=\\s*(${QUOTED})$`),
  read([quoted = ""], { field }, name) {
    if (field.type === "string") return readPattern(quoted, name);
    const hint =
      field.kind === "enum" ? "Write the value without quotes." : "Name the field alone.";
    throw new NameError(`${name} is not a string field. ${hint}`);
  },
  spell: (use) => ` = ${spellPattern(use)}`,
  lock: PATTERN_LOCK,
  key: (use) => `:string${patternKey(use)}`,
  isPossible: (use, { field }) =>
    field.type === "string" && (use.text !== "" || field.label !== "implicit"),
  matches: (use, setting) => matchesPattern(use, setting.text),
  candidates: (setting) => patternsMatching(setting.text),
  least: (use) => ({ text: leastText(use) }),
};
