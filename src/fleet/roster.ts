// The latest record of each agent. A million agents share a few builds, so each costs four numbers.
import { ensure } from "../support/collections.js";
import type { Place } from "../support/problems.js";
import { createIdTable } from "./id-table.js";

/** The agents that announce one version and one set of words. */
export interface Build {
  version: string;
  words: Set<string>;
  recent: number;
  /** Those not seen within the maximum age. They may come back. */
  silent: number;
  /** One of its agents. */
  example: Place & { id: string };
}

export interface Member {
  id: string;
  version: string;
  /** ISO 8601, where the record has it. */
  seen?: string;
  silent: boolean;
}

export interface Fleet {
  builds: Build[];
  /** How many records have no time. */
  undated: number;
  /** How many records gave way to a later one of the same id. */
  superseded: number;
  /** The latest time in any record. */
  newest?: number;
  lacking(word: string): Member[];
}

export interface Roster {
  /** `seen` is infinite where the record has none, so that it counts as recent. */
  add(id: string, version: string, words: string[], seen: number, file: string, line: number): void;
  /** How many distinct announcements there are so far. */
  variety(): number;
  close(cutoff: number): Fleet;
}

export function createRoster(): Roster {
  type Kind = Pick<Build, "version" | "words">;
  const kinds = new Map<string, Kind>();
  /** Each version's last list, which is nearly always the next one too. */
  const latest = new Map<string, { list: string[]; kind: Kind }>();
  const { ids, indexOf } = createIdTable();
  const [kindOf, seenAt, fileOf, lineOf]: [Kind[], number[], string[], number[]] = [[], [], [], []];

  let records = 0;

  const kindFor = (version: string, list: string[]): Kind => {
    const last = latest.get(version);
    if (last?.list.length === list.length && last.list.every((word, index) => word === list[index]))
      return last.kind;
    const words = new Set(list.filter(Boolean).sort());
    const kind = ensure(kinds, JSON.stringify([version, ...words]), () => ({ version, words }));
    latest.set(version, { list, kind });
    return kind;
  };

  const add: Roster["add"] = (id, version, words, seen, file, line) => {
    records++;
    const slot = indexOf(id);
    if (slot < seenAt.length && seen < (seenAt[slot] as number)) return;
    kindOf[slot] = kindFor(version, words);
    seenAt[slot] = seen;
    fileOf[slot] = file;
    lineOf[slot] = line;
  };

  const close: Roster["close"] = (cutoff) => {
    const builds = new Map<Kind, Build>();
    let undated = 0;
    let newest: number | undefined;
    ids.forEach((id, slot) => {
      const [kind, seen] = [kindOf[slot] as Kind, seenAt[slot] as number];
      const build = ensure(builds, kind, () => ({
        ...kind,
        recent: 0,
        silent: 0,
        example: { id, file: fileOf[slot] as string, line: lineOf[slot] as number },
      }));
      build[seen < cutoff ? "silent" : "recent"]++;
      if (seen === Number.POSITIVE_INFINITY) undated++;
      else newest = Math.max(newest ?? seen, seen);
    });
    const lacking = (word: string): Member[] => {
      const members: Member[] = [];
      ids.forEach((id, slot) => {
        const [{ version, words }, seen] = [kindOf[slot] as Kind, seenAt[slot] as number];
        if (!words.has(word))
          members.push({
            id,
            version,
            seen: Number.isFinite(seen) ? new Date(seen).toISOString() : undefined,
            silent: seen < cutoff,
          });
      });
      return members;
    };
    return {
      builds: [...builds.values()],
      undated,
      superseded: records - ids.length,
      newest,
      lacking,
    };
  };

  return { add, variety: () => kinds.size, close };
}

export function headcount(builds: Build[], key?: "recent" | "silent"): number {
  return builds.reduce((sum, build) => sum + (key ? build[key] : build.recent + build.silent), 0);
}
