import { ensure } from "../support/collections.js";

/** Rows that are numbered in the order in which they are first asked for. */
export interface Numbered<Row> {
  rows: Row[];
  indexOf(key: string, make: () => Row): number;
}

export function numbered<Row>(): Numbered<Row> {
  const rows: Row[] = [];
  const indexes = new Map<string, number>();
  return { rows, indexOf: (key, make) => ensure(indexes, key, () => rows.push(make()) - 1) };
}
