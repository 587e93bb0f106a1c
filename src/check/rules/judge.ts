import { uniqueBy } from "../../base/collections.js";
import type { FindingParts } from "../../contract/findings.js";
import type { Project } from "../../contract/project.js";
import { useKey } from "../../contract/uses.js";
import type { Change } from "../compare/changes.js";
import { CONTRACT_RULES } from "./index.js";
import { applyRules, inOrder } from "./rule.js";

export function judge(changes: Change[], project: Project): FindingParts[] {
  // After a merge of types, one addition is found once for each released type.
  const distinct = uniqueBy(changes, (change) =>
    change.kind === "addition" ? useKey(change.use) : change,
  );
  return inOrder(applyRules(CONTRACT_RULES, distinct, project));
}
