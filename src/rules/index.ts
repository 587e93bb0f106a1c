import { bareWord } from "./bare-word.js";
import { collision } from "./collision.js";
import { exception } from "./exception.js";
import { narrowed } from "./narrowed.js";
import { redefined } from "./redefined.js";
import { removed } from "./removed.js";
import { revived } from "./revived.js";
import type { Rule } from "./rule.js";
import { stale } from "./stale.js";
import { tightened } from "./tightened.js";
import { undecided } from "./undecided.js";
import { undeclared } from "./undeclared.js";
import { unqualified } from "./unqualified.js";
import { widened } from "./widened.js";
import { wireChanged } from "./wire-changed.js";

export const RULES: Rule[] = [
  widened,
  undeclared,
  narrowed,
  tightened,
  redefined,
  removed,
  revived,
  wireChanged,
  collision,
  unqualified,
  undecided,
  stale,
  bareWord,
  exception,
];
