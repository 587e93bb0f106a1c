// Records that gave way to another of the same agent, and may be its latest all the same.
import { ensure } from "../../base/collections.js";
import type { Place } from "../../base/problems.js";

export interface Displaced<Kind> extends Place {
  /** The agent's number. */
  slot: number;
  kind: Kind;
  seen: number;
}

export interface DisplacedRecords<Kind> {
  /** A record with no time, or one yet to come. One is kept for each thing that an agent announces. */
  addUnordered(record: Displaced<Kind>): void;
  /** A record that gave way to one with the same time, or none. Each agent's latest are kept. */
  addDated(record: Displaced<Kind>): void;
  /** Without the dated ones that `isOvertaken` says a later record has since replaced. */
  all(isOvertaken: (record: Displaced<Kind>) => boolean): Iterable<Displaced<Kind>>;
}

export function createDisplacedRecords<Kind>(): DisplacedRecords<Kind> {
  const unordered = new Map<Kind, Map<number, Displaced<Kind>>>();
  const dated = new Map<number, Displaced<Kind>[]>();
  return {
    addUnordered(record) {
      ensure(unordered, record.kind, () => new Map()).set(record.slot, record);
    },
    addDated(record) {
      const kept = dated.get(record.slot) ?? [];
      const [first] = kept;
      if (!first || record.seen > first.seen) dated.set(record.slot, [record]);
      else if (record.seen === first.seen && kept.every(({ kind }) => kind !== record.kind))
        kept.push(record);
    },
    *all(isOvertaken) {
      for (const records of dated.values()) yield* records.filter((each) => !isOvertaken(each));
      for (const records of unordered.values()) yield* records.values();
    },
  };
}
