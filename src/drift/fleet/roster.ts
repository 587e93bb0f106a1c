// The latest record of each agent. A million agents share a few builds, so each costs four numbers.
import { ensure, known } from "../../base/collections.js";
import type { Place } from "../../base/problems.js";
import { createDisplacedRecords } from "./displaced.js";
import { createSharedIdLog, type SharedIds } from "./shared-ids.js";
import { type Ranked, rankVersions } from "./versions.js";
import { createWordLists, type WordList } from "./word-list.js";

// What stands in for a time. Each sorts where its record belongs among those of one id.
/** The record has no time. It counts as recent. */
export const UNDATED = Number.POSITIVE_INFINITY;
/** The record's time is yet to come. It counts as silent, and gives way to any real time. */
export const FUTURE = -Number.MAX_VALUE;
/** The agent was never seen. */
export const NEVER = Number.NEGATIVE_INFINITY;

/** The agents that announce one version and one set of words. */
export interface Cohort extends Ranked {
  version: string;
  words: WordList;
  recent: number;
  /** Those not seen within the maximum age. They may come back. */
  silent: number;
  /** One of its agents. */
  example: Place & { id: string };
}

/** What a record announces. */
export type Kind = Pick<Cohort, "version" | "words">;

/** The agents that count by a record which may not be their latest, as it lacks more. */
export interface Disputed {
  agents: number;
  /** The ids of the first few. */
  examples: string[];
}

/** An agent's latest record. */
export interface FleetAgent {
  id: string;
  build: Cohort;
  seen: number;
  silent: boolean;
  /** Its cell in the column of `--by`, unless that is empty. */
  group?: string;
}

/** An agent as a report lists it. */
export interface Member {
  id: string;
  version: string;
  /** ISO 8601, where the record has a time that can be believed. */
  seen?: string;
  silent: boolean;
}

/** The records whose time is yet to come, those that gave way to another included. */
export interface FutureRecords {
  count: number;
  first: Place & { id: string; seen: string };
}

export interface Fleet {
  builds: Cohort[];
  /** How many records have no time. */
  undated: number;
  /** How many records gave way to a later one of the same id. */
  superseded: number;
  /** The latest time in any record, of those that can be believed. */
  newest?: number;
  future?: FutureRecords;
  sharedIds?: SharedIds;
  disputed?: Disputed;
  /** Whether the export is out of date: no agent is recent, and not for wrong clocks alone. */
  isStale: boolean;
  agents(): Iterable<FleetAgent>;
}

export interface Roster {
  add(
    id: string,
    version: string,
    words: string[],
    seen: number,
    group: string | undefined,
    file: string,
    line: number,
  ): void;
  noteFuture(record: FutureRecords["first"]): void;
  /** How many distinct announcements there are so far. */
  variety(): number;
  /** Of records whose order cannot be told, an agent announces the one with the most `lacks`. */
  close(cutoff: number, lacks?: (kind: Kind) => number): Fleet;
}

export function createRoster(): Roster {
  const { shared, listOf } = createWordLists();
  const kinds = new Map<string, Map<WordList, Kind>>();
  /** Each version's last list, which is nearly always the next one too. */
  const latest = new Map<string, { list: WordList; kind: Kind }>();
  /** An agent's slot is its index in `ids`, and in each list below. */
  const slotOf = new Map<string, number>();
  const ids: string[] = [];
  const [kindOf, seenAt, fileOf, lineOf]: [Kind[], number[], string[], number[]] = [[], [], [], []];
  /** Only with `--by`. Each value is kept once. */
  const groupOf: (string | undefined)[] = [];
  const groups = new Map<string, string>();
  const sharedIds = createSharedIdLog();
  const displaced = createDisplacedRecords<Kind>();

  let [records, variety] = [0, 0];
  let future: FutureRecords | undefined;

  const kindFor = (version: string, list: string[]): Kind => {
    const last = latest.get(version);
    if (last && isSame(last.list, list)) return last.kind;
    const words = listOf(list);
    const ofVersion = ensure(kinds, version, () => new Map());
    if (!ofVersion.has(words)) variety++;
    const kind = ensure(ofVersion, words, () => ({ version, words }));
    if (last || latest.size < 10_000) latest.set(version, { list: shared(list), kind });
    return kind;
  };

  const placeOf = (slot: number): Place => ({
    file: fileOf[slot] as string,
    line: lineOf[slot] as number,
  });

  /** What keeps a record that gives way, if the times do not show that it is the earlier one. */
  const keeperOf = (loser: number, winner: number): typeof displaced.addDated | undefined => {
    if (loser === FUTURE) return displaced.addFuture;
    return winner === UNDATED && isReal(loser) ? displaced.addDated : undefined;
  };

  const add: Roster["add"] = (id, version, words, seen, group, file, line) => {
    records++;
    const slot = ensure(slotOf, id, () => ids.push(id) - 1);
    if (slot < seenAt.length) {
      const held = seenAt[slot] as number;
      if (group !== undefined) sharedIds.compare(id, groupOf[slot] ?? "", group);
      if (seen < held) {
        keeperOf(seen, held)?.({ slot, kind: kindFor(version, words), seen, file, line });
        return;
      }
      keeperOf(held, seen)?.({ slot, kind: kindOf[slot] as Kind, seen: held, ...placeOf(slot) });
    }
    kindOf[slot] = kindFor(version, words);
    seenAt[slot] = seen;
    fileOf[slot] = file;
    lineOf[slot] = line;
    if (group !== undefined) groupOf[slot] = group ? ensure(groups, group, () => group) : undefined;
  };

  const noteFuture: Roster["noteFuture"] = (first) => {
    future ??= { count: 0, first };
    future.count++;
  };

  /** An agent keeps its time, and its cell for `--by`. */
  const assumeWorst = (lacks: (kind: Kind) => number): Disputed | undefined => {
    const slots = new Set<number>();
    for (const { slot, kind, file, line } of displaced.all()) {
      if (lacks(kind) <= lacks(kindOf[slot] as Kind)) continue;
      [kindOf[slot], fileOf[slot], lineOf[slot]] = [kind, file, line];
      slots.add(slot);
    }
    const examples = [...slots].slice(0, 3).map((slot) => ids[slot] as string);
    return slots.size > 0 ? { agents: slots.size, examples } : undefined;
  };

  const close: Roster["close"] = (cutoff, lacks) => {
    const disputed = lacks && assumeWorst(lacks);
    const builds = new Map<Kind, Cohort>();
    const ranks = rankVersions(kinds.keys());
    let [undated, ahead, newest] = [0, 0, NEVER];
    ids.forEach((id, slot) => {
      const [kind, seen] = [kindOf[slot] as Kind, seenAt[slot] as number];
      const build = ensure(builds, kind, () => ({
        version: kind.version,
        words: kind.words,
        rank: known(ranks, kind.version).rank,
        semver: known(ranks, kind.version).semver,
        recent: 0,
        silent: 0,
        example: { id, ...placeOf(slot) },
      }));
      build[seen < cutoff ? "silent" : "recent"]++;
      if (seen === UNDATED) undated++;
      else if (seen === FUTURE) ahead++;
      else newest = Math.max(newest, seen);
    });
    return {
      builds: [...builds.values()],
      undated,
      superseded: records - ids.length,
      newest: newest === NEVER ? undefined : newest,
      future,
      sharedIds: sharedIds.close(groupOf),
      disputed,
      isStale: undated === 0 && newest < cutoff && ahead < ids.length,
      *agents() {
        for (const [slot, id] of ids.entries()) {
          const [build, seen] = [
            builds.get(kindOf[slot] as Kind) as Cohort,
            seenAt[slot] as number,
          ];
          yield { id, build, seen, silent: seen < cutoff, group: groupOf[slot] };
        }
      },
    };
  };

  return { add, noteFuture, variety: () => variety, close };
}

function isReal(seen: number): boolean {
  return seen > FUTURE && seen < UNDATED;
}

function isSame(a: WordList, b: WordList): boolean {
  return a.length === b.length && a.every((word, index) => word === b[index]);
}

export function memberOf({ id, build, seen, silent }: FleetAgent): Member {
  const time = isReal(seen) ? new Date(seen).toISOString() : undefined;
  return { id, version: build.version, seen: time, silent };
}

export function headcount(builds: Cohort[], key?: "recent" | "silent"): number {
  return builds.reduce((sum, build) => sum + (key ? build[key] : build.recent + build.silent), 0);
}
