import type {
  Entries,
  GuardedNode,
  LimitNode,
  Protocol,
  UseNode,
} from "./nodes.js";

/** What one peer's words come to. The walk looks for nothing that is idle. */
export interface Standing {
  /** For each outcome, whether the peer lacks one of its words. */
  lacks: Uint8Array;
  /** By `id`, whether a use, or all of a field, can never refuse the peer. */
  idleUses: Uint8Array;
  idleFields: Uint8Array;
}

export function standingOf(
  { outcomes, uses, fields }: Protocol,
  announced: Set<string>,
): Standing {
  const lacks = Uint8Array.from(outcomes, (needed) =>
    needed.every((word) => announced.has(word)) ? 0 : 1,
  );
  const isMet = ({ always, limits }: Entries): boolean =>
    always >= 0 &&
    !lacks[always] &&
    Array.from(limits as ArrayLike<LimitNode>).every(({ all }) =>
      all.every((outcome) => !lacks[outcome]),
    );
  const isIdle = (use: UseNode): boolean =>
    use.guarded
      ? Array.from(use.guarded as ArrayLike<GuardedNode>).every(isMet)
      : isMet(use);
  const idleUses = Uint8Array.from(uses, (use) => (isIdle(use) ? 1 : 0));
  const idleFields = Uint8Array.from(fields, (field) => {
    if (field?.values ?? field?.bits ?? field?.holds) return 0;
    return field?.uses.some(({ id }) => !idleUses[id]) ? 0 : 1;
  });
  return { lacks, idleUses, idleFields };
}
