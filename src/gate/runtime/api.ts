export interface Refusal<W extends string = string> {
  /** `malformed` outranks `uncovered`, which outranks `missing`. */
  reason: "missing" | "uncovered" | "malformed";
  /** The words that the message needs and the agent lacks, sorted. */
  missing: W[];
  /** The uses at fault, with their types' full names, sorted. */
  uses: string[];
  agentVersion: string;
  /** A sentence or two for a person. */
  message: string;
  /** The missing words that this version announces and gets wrong, if any. */
  broken?: Caveat<W>[];
  /**
   * The missing words that depend on the host or the build, if any, but for
   * those that the agent is too old for. Say "this host cannot" where this is
   * present, and "update this agent" for any other `missing` refusal.
   */
  conditional?: Caveat<W>[];
}

export interface Caveat<W extends string = string> {
  word: W;
  /** The registry's text: what goes wrong, or the condition. */
  why: string;
}

/** What one connected agent may be sent. */
export interface Peer<W extends string = string> {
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

export class RefusalError<W extends string = string> extends Error {
  readonly refusal: Refusal<W>;
  readonly reason: Refusal["reason"];
  readonly missing: W[];
  readonly uses: string[];
  readonly agentVersion: string;
  readonly broken?: Caveat<W>[];
  readonly conditional?: Caveat<W>[];

  constructor(refusal: Refusal<W>) {
    super(refusal.message);
    this.name = "RefusalError";
    this.refusal = refusal;
    this.reason = refusal.reason;
    this.missing = refusal.missing;
    this.uses = refusal.uses;
    this.agentVersion = refusal.agentVersion;
    if (refusal.broken) this.broken = refusal.broken;
    if (refusal.conditional) this.conditional = refusal.conditional;
  }
}
