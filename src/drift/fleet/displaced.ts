// Records that gave way to another of the same id, and may be the later one all the same.
import { ensure } from "../../base/collections.js";
import type { Place } from "../../base/problems.js";

export interface Displaced<Kind> extends Place {
  /** The agent's number. */
  slot: number;
  kind: Kind;
  seen: number;
}

export interface DisplacedRecords<Kind> {
  /** A record whose time is yet to come. One is kept for each thing that an agent announces. */
  addFuture(record: Displaced<Kind>): void;
  /** A record that gave way to one with no time. Each agent's latest is kept. */
  addDated(record: Displaced<Kind>): void;
  all(): Iterable<Displaced<Kind>>;
}

export function createDisplacedRecords<Kind>(): DisplacedRecords<Kind> {
  const future = new Map<Kind, Map<number, Displaced<Kind>>>();
  const dated = new Map<number, Displaced<Kind>>();
  return {
    addFuture(record) {
      ensure(future, record.kind, () => new Map()).set(record.slot, record);
    },
    addDated(record) {
      const kept = dated.get(record.slot);
      if (!kept || record.seen >= kept.seen) dated.set(record.slot, record);
    },
    *all() {
      yield* dated.values();
      for (const records of future.values()) yield* records.values();
    },
  };
}
