import { hasStringKeys } from "../types.js";
import type { UseKind } from "./kind.js";
import { misfit } from "./misfit.js";
import {
  globOf,
  leastText,
  matchesPattern,
  type Pattern,
  patternKey,
  patternsMatching,
  QUOTED,
  readPattern,
  spellPattern,
} from "./pattern.js";

/** The message has this key in a map or a `Struct`. */
export const key: UseKind<Pattern> = {
  form: 'Type.field["key"]',
  syntax: new RegExp(`^\\[\\s*(${QUOTED})\\s*\\]$`),
  read([quoted = ""], { field }, name) {
    if (hasStringKeys(field)) return readPattern(quoted, name);
    throw misfit(name, "a map with string keys", field);
  },
  spell: (use) => `[${spellPattern(use)}]`,
  key: (use) => `:key${patternKey(use)}`,
  isPossible: (_, { field }) => hasStringKeys(field),
  matches: (use, setting) => matchesPattern(use, setting.key),
  cuts: (use) => ({ keys: [globOf(use)] }),
  indexed: {
    candidates: (setting) => patternsMatching(setting.key),
    least: (use) => ({ key: leastText(use) }),
  },
};
