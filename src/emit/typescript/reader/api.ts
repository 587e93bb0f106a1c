import { belowOldest } from "./caveats.js";
import { type Cause, explain, type KnownWord, lacked } from "./findings.js";
import {
  dispatchReceived,
  dispatchSent,
  OLDEST_AGENT,
  OLDEST_PLATFORM,
  PLATFORM_WORDS,
  type Root,
  WORDS,
  type Word,
} from "./protocol.js";
import { reader } from "./reader.js";

export interface Refusal<W extends string = Word> {
  /** `malformed` outranks `uncovered`, which outranks `missing`. */
  reason: "missing" | "uncovered" | "malformed" | "outdated";
  /** The words that the message needs and the agent lacks, sorted. */
  missing: W[];
  /** The uses at fault, with their types' full names, sorted. */
  uses: string[];
  agentVersion: string;
  /** A sentence or two for a person. */
  message: string;
  /** The missing words that this version announces and gets wrong, if any. */
  broken?: Caveat<W>[];
  /** The missing words that this host or build cannot have, if any. */
  conditional?: Caveat<W>[];
}

export interface Caveat<W extends string = Word> {
  word: W;
  /** The registry's text: what goes wrong, or the condition. */
  why: string;
}

export class RefusalError<W extends string = Word> extends Error {
  override readonly name: string = "RefusalError";
  readonly refusal: Refusal<W>;
  declare readonly reason: Refusal["reason"];
  declare readonly missing: W[];
  declare readonly uses: string[];
  declare readonly agentVersion: string;
  declare readonly broken?: Caveat<W>[];
  declare readonly conditional?: Caveat<W>[];

  constructor(refusal: Refusal<W>) {
    super(refusal.message);
    this.refusal = refusal;
    Object.assign(this, refusal);
  }
}

/** What one connected agent may be sent. */
export interface Peer<W extends string = Word> {
  // #if oldest
  /** For an agent below `oldest`, the refusal that every message gets. */
  readonly outdated: Refusal<W> | undefined;
  /** The same, where the peer is a platform. */
  readonly outdatedPlatform: Refusal<W> | undefined;
  // #end
  /** Whether it announced the word, in a version that does not break it. */
  supports(word: W): boolean;
  /** `root` is a sent message's full name, or a gRPC path. */
  refusal(root: string, bytes: Uint8Array): Refusal<W> | undefined;
  /** Throws a `RefusalError` where `refusal` would return one. */
  assert(root: string, bytes: Uint8Array): void;
}

/** What an agent says on connecting. Unknown words are ignored. */
export interface Announcement {
  version: string | null | undefined;
  words: (Iterable<string> & object) | null | undefined;
}

const ALL_WORDS = Object.values<KnownWord>(WORDS);
const INDEXES = new Map<string, number>(ALL_WORDS.map(({ name, index }) => [name, index]));
const LACKS_ALL = new Uint8Array(ALL_WORDS.length).fill(1);

/** Call it once for each connection, with what the agent announced. */
export function createPeer(announcement: Announcement): Peer {
  const version = announcement.version ?? "";
  const lacks = LACKS_ALL.slice();
  for (const word of Array.from(announcement.words ?? [])) {
    const index = INDEXES.get(word);
    if (index !== undefined) lacks[index] = 0;
  }
  const causes = new Map<string, Cause>();
  for (const { name, index, causeFor } of ALL_WORDS) {
    const cause = causeFor?.(name, version, lacks[index] === 0);
    if (!cause) continue;
    causes.set(name, cause);
    lacks[index] = 1;
  }
  // #if oldest
  const outdated = belowOldest("Agent", version, OLDEST_AGENT);
  const outdatedPlatform = belowOldest("Platform", version, OLDEST_PLATFORM);
  for (const { name, index } of ALL_WORDS) {
    const isPlatforms = PLATFORM_WORDS.includes(name);
    if (isPlatforms ? outdatedPlatform : outdated) lacks[index] = 1;
  }
  // #end
  const refusal: Peer["refusal"] = (root, bytes) => {
    const passes = reader.pass(dispatchSent, root, bytes, lacks);
    // #if oldest
    const below = reader.isReverse ? outdatedPlatform : outdated;
    if (below) return below;
    // #end
    return passes ? undefined : explain(version, causes);
  };
  return {
    // #if oldest
    outdated,
    outdatedPlatform,
    // #end
    supports: (word) => lacks[INDEXES.get(word) ?? -1] === 0,
    refusal,
    assert(root, bytes) {
      const refused = refusal(root, bytes);
      if (refused) throw new RefusalError(refused);
    },
  };
}

declare const CHECKED_AS: unique symbol;

/** Bytes that the gate has allowed. Let a transport take nothing else. */
export type Checked<R extends Root = Root, B extends Uint8Array = Uint8Array> = B & {
  readonly [CHECKED_AS]: R;
};

/** Gives the same bytes as `Checked`, or throws a `RefusalError`. */
export function checked<R extends Root, B extends Uint8Array = Uint8Array>(
  peer: Peer,
  root: R,
  bytes: B,
): Checked<R, B> {
  peer.assert(root, bytes);
  return bytes as Checked<R, B>;
}

/**
 * The sorted words that a message needs, whoever receives it. Throws a
 * `RefusalError` if it is uncovered or malformed.
 */
export function needs(root: Root, bytes: Uint8Array): Word[] {
  reader.pass(dispatchSent, root, bytes, LACKS_ALL);
  const refusal = explain();
  if (refusal.reason !== "missing") throw new RefusalError(refusal);
  return refusal.missing;
}

/**
 * The sorted words that a received message announces. `root` is its full name,
 * or the gRPC path that returned it. Throws if the bytes are malformed.
 */
export function wordsOf(
  root: string,
  bytes: Uint8Array,
  // #if announced
  /** Each of these is kept if the message that would announce it is absent. */
  previous: readonly string[] = [],
  // #end
): Word[] {
  // #if announced
  reader.kept = new Set(previous.filter((word) => INDEXES.has(word)));
  // #end
  reader.pass(dispatchReceived, root, bytes, LACKS_ALL);
  if (reader.fault) throw new Error(`The announcement is malformed: ${reader.fault}.`);
  const words = lacked().map(({ name }) => name);
  // #if announced
  for (const word of words) reader.kept.delete(word);
  words.push(...Array.from(reader.kept));
  words.sort();
  // #end
  return words as Word[];
}
