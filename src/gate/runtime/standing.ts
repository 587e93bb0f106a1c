import { ensure, type Unchecked } from "./lookup.js";
import type { Ledger } from "./marks.js";
import type {
  Entries,
  GuardedNode,
  LimitNode,
  MessageNode,
  Protocol,
  UseNode,
} from "./nodes.js";
import type { Watch } from "./watch.js";

/**
 * What a peer's words come to. Peers that lack the same outcomes share one, and
 * all but its first two parts are filled in as messages call for them.
 */
export interface Standing {
  /** For each outcome, whether the peer lacks one of its words. */
  lacks: Uint8Array;
  /** By `id`, whether a use can never refuse the peer. */
  idleUses: Uint8Array;
  /**
   * The skim's table, and each type's row in it. The engine reads a plain array
   * of small integers faster than a typed one.
   */
  table: Unchecked<number>;
  rows: Unchecked<number>;
  watches: Watch[];
  ledgers: Map<MessageNode, Ledger>;
  /** By a use's `id`: the marks that put it off, or -1 if none can, or 0. */
  useMarks: Unchecked<number>;
}

/** How many standings are kept for peers that are yet to connect. */
const KEPT = 64;

export function standingOf(
  { uses, types }: Pick<Protocol, "uses" | "types">,
  lacks: number[],
): Standing {
  return {
    lacks: new Uint8Array(lacks),
    idleUses: new Uint8Array(uses.map((use) => (isIdle(use, lacks) ? 1 : 0))),
    table: [0],
    rows: new Int32Array(types.length),
    watches: [],
    ledgers: new Map(),
    useMarks: new Int32Array(uses.length),
  };
}

type Standings = (announced: Set<string>) => Standing;

export function standingsOf(protocol: Protocol): Standings {
  const kept = new Map<string, Standing>();
  return (announced) => {
    const lacks = protocol.outcomes.map((needed) =>
      needed.every((word) => announced.has(word)) ? 0 : 1,
    );
    const key = lacks.join("");
    if (kept.size === KEPT && !kept.has(key)) kept.clear();
    return ensure(kept, key, () => standingOf(protocol, lacks));
  };
}

function isIdle(use: UseNode, lacks: number[]): boolean {
  const isMet = ({ always, limits }: Entries): boolean =>
    always >= 0 &&
    !lacks[always] &&
    (limits as LimitNode[]).every(({ all }) =>
      all.every((outcome) => !lacks[outcome]),
    );
  return use.guarded ? (use.guarded as GuardedNode[]).every(isMet) : isMet(use);
}
