import type { Change } from "../compare/changes.js";
import { isError } from "../compare/errors.js";
import type { Draft, Rule, RuleContext, RuleDescription } from "./rule.js";

export type ChangeOf<Kind extends Change["kind"]> = Extract<Change, { kind: Kind }>;

type Handler<Handled> = (change: Handled, project: RuleContext) => Draft | Draft[] | undefined;

/** The keys of `on` stay in the rule's type, so that the compiler can find a kind that has no rule. */
export interface ChangeRule<Kinds extends Change["kind"]> extends Rule<Change[]> {
  on: { [Kind in Kinds]: Handler<ChangeOf<Kind>> };
}

/**
 * A rule that judges changes one by one, with a function under `on` for each kind that it reads. It
 * is given those of its own severity, as `isError` decides, unless it `readsAll`.
 */
export function changeRule<Kinds extends Change["kind"]>(
  rule: RuleDescription & { readsAll?: true; on: { [Kind in Kinds]: Handler<ChangeOf<Kind>> } },
): ChangeRule<Kinds> {
  const handlers = rule.on as Partial<Record<Change["kind"], Handler<Change>>>;
  return {
    ...rule,
    find: (changes, project) =>
      changes
        .filter(
          (change) =>
            rule.readsAll || isError(change, project.contract) === (rule.severity === "error"),
        )
        .flatMap((change) => handlers[change.kind]?.(change, project) ?? []),
  };
}

/** The kinds of change that any of these rules reads. */
export type KindsHandledBy<Rules> = Rules extends { on: infer Handlers } ? keyof Handlers : never;
