// Every rule, for `capword explain` and the rules page. A plain `check` does not load this file.

import { uniqueBy } from "../base/collections.js";
import {
  CONTRACT_RULES,
  HISTORY_RULES,
  LOCK_RULES,
  OUTPUT_RULES,
  SOURCE_RULES,
} from "../check/rules/index.js";
import type { RuleDescription } from "../check/rules/rule.js";
import { FLEET_RULES } from "../drift/rules/index.js";
import { VERIFY_RULES } from "../verify/rules/index.js";

export const RULES_BY_COMMAND: Record<string, RuleDescription[]> = {
  check: uniqueBy(
    [...CONTRACT_RULES, ...HISTORY_RULES, ...LOCK_RULES, ...OUTPUT_RULES, ...SOURCE_RULES],
    ({ id }) => id,
  ),
  drift: FLEET_RULES,
  verify: VERIFY_RULES,
};

export const RULES = Object.values(RULES_BY_COMMAND).flat();
