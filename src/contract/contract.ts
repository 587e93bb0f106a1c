import { derived, groupBy, uniqueBy } from "../base/collections.js";
import { type Entry, usesIn } from "./entries.js";
import type { Example } from "./examples.js";
import { isInRange } from "./ranges.js";
import type { Types } from "./types.js";
import { type FieldUse, isFieldUse, isIndexed, isPossible, type Use, useKey } from "./uses.js";
import { versionOf } from "./versions.js";

/** The languages whose source capword reads, and that have aliases. `TWINS` has all with constants. */
export const LANGUAGES = ["typescript", "rust"] as const;
export type Language = (typeof LANGUAGES)[number];

export interface Word {
  name: string;
  means: string;
  why: string;
  /** Empty for a retired word. */
  covers: Entry[];
  /** Absent where there are none, and for a retired word. */
  examples?: Example[];
  /** Sorted by `range`. Absent where there are none, and for a retired word. */
  broken?: Broken[];
  /** `go` is there only if the registry gives it, or has the built-in `go` output. */
  constant: Record<Language, string> & { go?: string };
  /** Other names for the constants, each a path. They decide nothing, so the lock leaves them out. */
  aliases?: Record<Language, string[][]>;
  /** The use of a received message by which agents announce it, where that is not its name. */
  announced?: FieldUse;
  reworded: string[];
  since?: string;
  tightens?: string;
  retired?: string;
  provisional?: true;
}

/** Versions that announce a word and get it wrong. They count as lacking it. */
export interface Broken {
  /** A semver range, as it was written. */
  range: string;
  why: string;
}

export interface Harmless extends Entry {
  why: string;
}

export interface Agent {
  name: string;
  announces: string[];
  /** Word → reason. */
  declines: Map<string, string>;
  /** Word → the condition on which a host or a build announces it. Absent where there are none. */
  conditional?: Map<string, string>;
}

/** Full names. `receives` holds both messages and services. */
export interface Roots {
  sends: string[];
  calls: string[];
  /** Services that the other side calls, so that their responses are sent. Absent where there are none. */
  serves?: string[];
  receives: string[];
}

/** The resolved registry, and every type reachable from its roots. Words and agents are sorted. */
export interface Contract extends Types, Roots {
  words: Map<string, Word>;
  harmless: Harmless[];
  agents: Map<string, Agent>;
  /** Messages may travel as JSON, so the names of fields and enum values are part of the wire. */
  json?: true;
  /** The oldest version of an agent that is still served, as it was written. */
  oldest?: string;
  /** The releases that no agent runs: a tag, a commit or `..` and one, with the reason. */
  gone?: Map<string, string>;
  /** What agents send, and the words that the platform announces. Its `agents` are the platforms. */
  reverse?: Contract;
}

export function emptyContract(): Contract {
  return {
    messages: new Map(),
    enums: new Map(),
    services: new Map(),
    sends: [],
    calls: [],
    receives: [],
    words: new Map(),
    harmless: [],
    agents: new Map(),
  };
}

/** The contract and, where it has one, its reverse. */
export function contractsIn(contract: Contract): Contract[] {
  return contract.reverse ? [contract, contract.reverse] : [contract];
}

/** An entry of `covers` with its word, or an entry of `harmless` with none. */
export interface OwnedEntry {
  word?: string;
  entry: Entry;
}

export const allEntries = derived((contract: Contract): readonly OwnedEntry[] => {
  const all: OwnedEntry[] = [];
  for (const { name, covers } of liveWords(contract))
    for (const entry of covers) all.push({ word: name, entry });
  for (const entry of contract.harmless) all.push({ entry });
  return all;
});

export function liveWords(contract: Contract): Word[] {
  return [...contract.words.values()].filter((word) => word.retired === undefined);
}

/** The services that have a sent root for each method. */
export function sendingServices({ calls, serves = [] }: Roots): string[] {
  return [...calls, ...serves];
}

export function sendsAnything(roots: Roots): boolean {
  return roots.sends.length + sendingServices(roots).length > 0;
}

export function watchesWire(contract: Contract): boolean {
  return sendsAnything(contract) || contract.receives.length > 0;
}

export function derivedConstant(name: string): string {
  return name.replace(/[^A-Za-z0-9]+/g, "_").toUpperCase();
}

/** The words of both directions, which share one set of names. */
export function everyWord(contract: Contract): Word[] {
  return contractsIn(contract).flatMap(({ words }) => [...words.values()]);
}

/** Prose without its layout, so that re-wrapping is no change. */
export function unwrapped(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}

export function meansIn({ words }: Contract, word: string): string | undefined {
  const means = words.get(word)?.means;
  return means && unwrapped(means);
}

/** A use that the entry or its list names, and that the contract does not have. */
export function missingUse(contract: Contract, entry: Entry): Use | undefined {
  return usesIn(entry).find((use) => !exists(contract, use));
}

function exists(contract: Contract, use: Use): boolean {
  if (use.kind === "root") return contract.messages.has(use.type);
  if (use.kind === "service") return contract.services.has(use.service);
  if (use.kind === "method")
    return contract.services.get(use.service)?.methods.has(use.method) === true;
  const field = contract.messages.get(use.type)?.fields.get(use.field);
  if (!field) return false;
  if (use.kind === "bit" || use.kind === "held") return isPossible(contract, use);
  return use.kind !== "value" || contract.enums.get(field.type)?.values.has(use.value) === true;
}

const announcedBy = derived((agent: Agent) => new Set(agent.announces));

export type Stance = "announces" | "conditional" | "declines";

export function stanceOf(agent: Agent, word: string): Stance | "undecided" {
  if (announcedBy(agent).has(word)) return "announces";
  if (agent.conditional?.has(word)) return "conditional";
  return agent.declines.has(word) ? "declines" : "undecided";
}

/** Whether the build's entry lets it announce the word: always, or on a condition. */
export function mayAnnounce(agent: Agent, word: string): boolean {
  return announcedBy(agent).has(word) || agent.conditional?.has(word) === true;
}

/** The first of the word's broken ranges that has this version in it. One with no number may be in any. */
export function brokenIn({ broken }: Pick<Word, "broken">, version: string): Broken | undefined {
  return broken?.find(({ range }) => !versionOf(version) || isInRange(version, range));
}

/** The entries that name each use, by `useKey`. */
export type EntryIndex = Map<string, OwnedEntry[]>;

export const entriesByUse = derived(
  (contract: Contract): EntryIndex =>
    groupBy(allEntries(contract), ({ entry }) => useKey(entry.use)),
);

const unindexed = derived((contract: Contract) => {
  const uses = allEntries(contract)
    .map(({ entry }) => entry.use)
    .filter(isFieldUse);
  return groupBy(
    uniqueBy(
      uses.filter((use) => !isIndexed(use)),
      useKey,
    ),
    ({ type, field }) => `${type} ${field}`,
  );
});

/** The uses of this field that entries name, and that have to be tried one by one. */
export function unindexedUses(contract: Contract, type: string, field: number): FieldUse[] {
  return unindexed(contract).get(`${type} ${field}`) ?? [];
}
