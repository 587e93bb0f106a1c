// Ids with records under several values of `--by`. An agent may have moved, or two may share an id.
import { compareText } from "../../base/collections.js";

/** An empty cell is null. */
type Value = string | null;

export interface SharedIds {
  count: number;
  /** The first few, each with two of its values. */
  examples: { id: string; values: Value[] }[];
  /** The values that have records, and are in no agent's latest one. */
  emptied: Value[];
}

export interface SharedIdLog {
  /** Two records of one id, with their cells. */
  compare(id: string, one: string, other: string): void;
  /** `kept` are the cells of the records that count. */
  close(kept: Iterable<string | undefined>): SharedIds | undefined;
}

const MOST_EXAMPLES = 3;

export function createSharedIdLog(): SharedIdLog {
  const ids = new Set<string>();
  const values = new Set<string>();
  const examples: SharedIds["examples"] = [];
  return {
    compare(id, one, other) {
      if (one === other) return;
      if (examples.length < MOST_EXAMPLES && !ids.has(id))
        examples.push({ id, values: [one || null, other || null] });
      ids.add(id);
      values.add(one).add(other);
    },
    close(kept) {
      if (ids.size === 0) return undefined;
      for (const value of kept) values.delete(value ?? "");
      const emptied = [...values].sort(compareText).map((value) => value || null);
      return { count: ids.size, examples, emptied };
    },
  };
}
