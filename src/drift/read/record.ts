export const KEYS = ["id", "version", "words", "seen"] as const;
export type Key = (typeof KEYS)[number];

/** The export's own names for the keys, from `--column`. */
export type Columns = Partial<Record<Key, string>>;

/** Takes a record's values as the export has them, and its line. */
export interface Sink {
  record(
    id: unknown,
    version: unknown,
    words: unknown,
    seen: unknown,
    group: unknown,
    line: number,
  ): void;
  /** Where the column of `--by` is among a header's names or a record's keys, or -1. */
  locateGroup(names: string[], at: Record<Key, number>): number;
  /** Notes a broken record. It throws once there are enough to report. */
  broken(line: number, cause: string): void;
}

/** Why one record cannot be read. */
export class RecordError extends Error {}

const ALIASES: Record<Key, string[]> = {
  id: ["id", "agentid"],
  version: ["version", "agentversion"],
  words: ["words", "capabilities"],
  seen: ["seen", "lastseen", "lastseenat", "seenat"],
};

function plain(name: string): string {
  return name.toLowerCase().replace(/[\s_\ufeff-]/g, "");
}

/** Where each key is among these names, or -1. */
export function locateKeys(names: string[], columns: Columns): Record<Key, number> {
  const plainNames = names.map(plain);
  const find = (key: Key): number => {
    const given = columns[key];
    const wanted = given === undefined ? ALIASES[key] : [plain(given)];
    // Beside `agent_id`, a bare `id` is the table's own row number.
    return wanted.map((name) => plainNames.indexOf(name)).findLast((index) => index >= 0) ?? -1;
  };
  return { id: find("id"), version: find("version"), words: find("words"), seen: find("seen") };
}

/** Where any column is among these names, or -1. `version` also finds `agent_version`. */
export function locateColumn(column: string, names: string[], at: Record<Key, number>): number {
  const key = KEYS.find((each) => ALIASES[each].includes(plain(column)));
  const found = [
    names.indexOf(column),
    names.map(plain).indexOf(plain(column)),
    key ? at[key] : -1,
  ];
  return found.find((index) => index >= 0) ?? -1;
}

/** The keys that must be there and are not. */
export function missingKeys(at: Record<Key, number>, columns: Columns): Key[] {
  return KEYS.filter((key) => at[key] < 0 && (key !== "seen" || columns.seen !== undefined));
}

export function describeMissing(keys: Key[], columns: Columns): string {
  const names = keys.map((key) => `"${columns[key] ?? key}"`).join(" or ");
  return `has no ${names}. If it goes by another name, pass --column ${keys[0]}=NAME.`;
}
