// The latest record of each agent. A million agents share a few builds, so each costs four numbers.
import { ensure, known } from "../../base/collections.js";
import type { Place } from "../../base/problems.js";
import { createDisplacedRecords } from "./displaced.js";
import { type Ranked, rankVersions } from "./versions.js";
import { createWordLists, type WordList } from "./word-list.js";

// What stands in for a time. Each sorts where its record belongs among those of one id.
/** The record has no time. It counts as recent. */
export const UNDATED = Number.POSITIVE_INFINITY;
/** The record's time is yet to come. It counts as unseen, and gives way to any real time. */
export const FUTURE = -Number.MAX_VALUE;
/** The agent was never seen. */
export const NEVER = Number.NEGATIVE_INFINITY;

/** The agents that announce one version and one set of words. */
export interface Cohort extends Ranked {
  version: string;
  words: WordList;
  recent: number;
  /** Those not seen within the maximum age. They may come back. */
  unseen: number;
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
  unseen: boolean;
  /** Its cell in the column of `--by`, unless that is empty. */
  group?: string;
}

/** The latest record under one value of `--by`, of an id that has records under several. */
export interface Claim extends Omit<FleetAgent, "build"> {
  build: Kind;
  /** An id counts once, under its latest record. The times may not show which that is. */
  standing: "latest" | "maybe latest" | "left out";
}

/** An agent as a report lists it. */
export interface Member {
  id: string;
  version: string;
  /** ISO 8601, where the record has a time that can be believed. */
  seen?: string;
  /** Whether it is unseen. */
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
  claims: Claim[];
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
  /** An id's first slot: its index in `ids`, and in each list below. */
  const slotOf = new Map<string, number>();
  const ids: string[] = [];
  const [kindOf, seenAt, fileOf, lineOf]: [Kind[], number[], string[], number[]] = [[], [], [], []];
  /** Only with `--by`. Each value is kept once. */
  const groupOf: (string | undefined)[] = [];
  const groups = new Map<string, string>();
  /** An id with records under several values has a slot for each. */
  const sharedIds = new Map<string, { slots: Map<string, number>; latest: number }>();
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

  /** Keeps a record that gives way, if the times do not show that it is the earlier one. */
  const displace = (
    slot: number,
    loser: Place & { kind: () => Kind; seen: number },
    winner: number,
  ): void => {
    if (isEarlier(loser.seen, winner)) return;
    const record = { ...loser, slot, kind: loser.kind() };
    if (loser.seen === FUTURE || loser.seen === UNDATED) displaced.addUnordered(record);
    else displaced.addDated(record);
  };

  const slotFor = (id: string, group: string, seen: number): number => {
    const first = ensure(slotOf, id, () => ids.push(id) - 1);
    const firstGroup = groupOf[first] ?? "";
    if (first === seenAt.length || (group === firstGroup && !sharedIds.has(id))) return first;
    const sharing = ensure(sharedIds, id, () => ({
      slots: new Map([[firstGroup, first]]),
      latest: first,
    }));
    const slot = ensure(sharing.slots, group, () => ids.push(id) - 1);
    if (seen >= (seenAt[sharing.latest] as number)) sharing.latest = slot;
    return slot;
  };

  const add: Roster["add"] = (id, version, words, seen, group, file, line) => {
    records++;
    const slot = slotFor(id, group ?? "", seen);
    const [held, heldKind] = [seenAt[slot], kindOf[slot]];
    if (held !== undefined && seen < held) {
      displace(slot, { kind: () => kindFor(version, words), seen, file, line }, held);
      return;
    }
    const kind = kindFor(version, words);
    const isRepeat = seen === held && kind === heldKind;
    if (held !== undefined && !isRepeat)
      displace(slot, { kind: () => heldKind as Kind, seen: held, ...placeOf(slot) }, seen);
    kindOf[slot] = kind;
    seenAt[slot] = seen;
    fileOf[slot] = file;
    lineOf[slot] = line;
    if (group !== undefined) groupOf[slot] = group ? ensure(groups, group, () => group) : undefined;
  };

  const isCounted = (id: string, slot: number): boolean =>
    (sharedIds.get(id)?.latest ?? slot) === slot;

  const claimsBy = (cutoff: number): Claim[] =>
    [...sharedIds].flatMap(([id, { slots, latest }]) =>
      [...slots.values()].map((slot): Claim => {
        const seen = seenAt[slot] as number;
        const isSure = (): boolean =>
          [...slots.values()].every(
            (other) => other === slot || isEarlier(seenAt[other] as number, seen),
          );
        return {
          id,
          build: kindOf[slot] as Kind,
          seen,
          unseen: seen < cutoff,
          group: groupOf[slot],
          standing: slot !== latest ? "left out" : isSure() ? "latest" : "maybe latest",
        };
      }),
    );

  const noteFuture: Roster["noteFuture"] = (first) => {
    future ??= { count: 0, first };
    future.count++;
  };

  /** An agent keeps its time, and its cell for `--by`. */
  const assumeWorst = (lacks: (kind: Kind) => number): Disputed | undefined => {
    const slots = new Set<number>();
    const contenders = displaced.all(({ slot, seen }) => isEarlier(seen, seenAt[slot] as number));
    for (const { slot, kind, file, line } of contenders) {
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
      if (!isCounted(id, slot)) return;
      const [kind, seen] = [kindOf[slot] as Kind, seenAt[slot] as number];
      const build = ensure(builds, kind, () => ({
        version: kind.version,
        words: kind.words,
        rank: known(ranks, kind.version).rank,
        semver: known(ranks, kind.version).semver,
        recent: 0,
        unseen: 0,
        example: { id, ...placeOf(slot) },
      }));
      build[seen < cutoff ? "unseen" : "recent"]++;
      if (seen === UNDATED) undated++;
      else if (seen === FUTURE) ahead++;
      else newest = Math.max(newest, seen);
    });
    return {
      builds: [...builds.values()],
      undated,
      superseded: records - slotOf.size,
      newest: newest === NEVER ? undefined : newest,
      future,
      claims: claimsBy(cutoff),
      disputed,
      isStale: undated === 0 && newest < cutoff && ahead < slotOf.size,
      *agents() {
        for (const [slot, id] of ids.entries()) {
          if (!isCounted(id, slot)) continue;
          const [build, seen] = [
            builds.get(kindOf[slot] as Kind) as Cohort,
            seenAt[slot] as number,
          ];
          yield { id, build, seen, unseen: seen < cutoff, group: groupOf[slot] };
        }
      },
    };
  };

  return { add, noteFuture, variety: () => variety, close };
}

function isReal(seen: number): boolean {
  return seen > FUTURE && seen < UNDATED;
}

/** Whether the times show that one record came before another. */
function isEarlier(seen: number, other: number): boolean {
  return seen === NEVER ? other !== NEVER : isReal(seen) && isReal(other) && seen < other;
}

function isSame(a: WordList, b: WordList): boolean {
  return a.length === b.length && a.every((word, index) => word === b[index]);
}

export function memberOf({ id, build, seen, unseen }: FleetAgent | Claim): Member {
  const time = isReal(seen) ? new Date(seen).toISOString() : undefined;
  return { id, version: build.version, seen: time, silent: unseen };
}

export function headcount(builds: Cohort[], key?: "recent" | "unseen"): number {
  return builds.reduce((sum, build) => sum + (key ? build[key] : build.recent + build.unseen), 0);
}
