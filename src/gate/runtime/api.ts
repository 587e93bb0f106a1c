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
}

/** What one connected agent may be sent. */
export interface Peer<W extends string = string> {
  /** For hiding a button, or choosing a fallback. */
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

  constructor(refusal: Refusal<W>) {
    super(refusal.message);
    this.name = "RefusalError";
    this.refusal = refusal;
    this.reason = refusal.reason;
    this.missing = refusal.missing;
    this.uses = refusal.uses;
    this.agentVersion = refusal.agentVersion;
  }
}
