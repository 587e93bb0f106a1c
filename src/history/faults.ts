// Which changes are errors, and how to know one again in another pair of contracts.
import type { Change } from "../compare/changes.js";
import type { Contract } from "../model/contract.js";
import type { Project } from "../model/project.js";
import { lastName } from "../model/types.js";
import { isFieldUse, localKey, ownerOf, type Use } from "../model/uses.js";
import { exception } from "../rules/exception.js";
import { CONTRACT_RULES } from "../rules/index.js";
import { unqualified } from "../rules/unqualified.js";

/** An `exception` is never an error. A lock does not record `with: any`, which `unqualified` needs. */
const RULES = CONTRACT_RULES.filter(
  (rule) => "on" in rule && rule !== exception && rule !== unqualified,
);

const NOWHERE = { file: "", line: 1 };

/** The changes that the rules would call errors, if `next` were the project's contract. */
export function errorsAmong(changes: Change[], next: Contract, like: Project): Change[] {
  const sources = { registry: () => NOWHERE, entry: () => NOWHERE, declaration: () => NOWHERE };
  const project = { ...like, contract: next, sources };
  return changes.filter((change) =>
    RULES.some((rule) =>
      rule.find([change], project).some(({ severity = rule.severity }) => severity === "error"),
    ),
  );
}

export function wordOf(change: Change): string | undefined {
  return "word" in change ? change.word : undefined;
}

export function useOf(change: Change): Use | undefined {
  if ("entry" in change) return change.entry.use;
  return "use" in change ? change.use : "source" in change ? change.source.use : undefined;
}

/** The field or enum value that a change is about. A type goes by its last name, as packages move. */
export function membersOf(change: Change, next: Contract): string[] {
  if ("number" in change) return [`${lastName(change.type)} ${change.number}`];
  const use = useOf(change);
  if (!use) return [];
  if (!isFieldUse(use)) return [`${lastName(ownerOf(use))} ${localKey(use)}`];
  const type = next.messages.get(use.type)?.fields.get(use.field)?.type ?? "";
  return [
    `${lastName(use.type)} ${use.field}`,
    ...(use.kind === "value" ? [`${lastName(type)} ${use.value}`] : []),
  ];
}

/** Equal for the same fault, whichever contracts it was found between. */
export function faultKey(change: Change): string {
  if ("range" in change) return `${change.kind} ${change.word} ${change.range}`;
  const use = useOf(change);
  const place = use
    ? `${lastName(ownerOf(use))} ${localKey(use)}`
    : "type" in change
      ? lastName(change.type)
      : "";
  const number = "number" in change ? change.number : "from" in change ? change.from : "";
  return `${change.kind} ${wordOf(change) ?? ("name" in change ? change.name : "")} ${place} ${number}`;
}
