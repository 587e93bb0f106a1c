// What a comparison gives, and what the rules judge.
import type { Broken, Contract, Word } from "../../contract/contract.js";
import type { Command, Entry } from "../../contract/entries.js";
import type { SpelledExample } from "../../contract/example-spelling.js";
import type { Example } from "../../contract/examples.js";
import type { NeededOldest } from "../../contract/needed-oldest.js";
import type { Use } from "../../contract/uses.js";

/** What differs between two contracts. Uses and entries are in the next contract's terms. */
export type Change =
  WordChange | OldestChange | ExampleChange | CoverageChange | WireChange | Collision | LineChange;

/** A release that the next contract need not descend from. */
export interface OtherLine {
  label: string;
  contract: Contract;
}

/** What other releases have that is no collision of names. `where` is one of another line. */
export type LineChange =
  /** This line lacks the word, or has the field that was dropped there. */
  | { kind: "word-elsewhere"; word: string; where: string }
  | { kind: "dropped-elsewhere"; use: Use; where: string }
  /** This line's gate trusts versions that are called broken there. */
  | ({ kind: "broken-elsewhere"; word: string; where: string } & Broken)
  /** These releases have the word, and not the part of it that is `entry`. */
  | { kind: "shipped-with-less"; word: string; entry: Entry; releases: string[] };

/** `where` is another line of history, and `meaning` what the word or number has there. */
export type Collision = {
  where: string;
  meaning: string;
  /** This line has released it too. */
  isReleased?: boolean;
} & (
  | { kind: "word-taken"; word: string }
  /**
   * That line's agents are `sure` to seem to announce this word, or it is `possible`. With `theirs`,
   * it is this line's agents that would seem to announce a word of that one. With `unlike`, each
   * line has given this same word an announcement of its own.
   */
  | { kind: "announcement-taken"; word: string; risk: "sure" | "possible" | "theirs" | "unlike" }
  | {
      kind: "number-taken";
      type: string;
      name: string;
      number: number;
      free: number;
      /** A reviewer on that line was shown the change. */
      excused?: boolean;
    }
);

export type WordChange =
  | {
      kind: "word-added";
      word: string;
      adopted: boolean;
      /** With `tightens`, what its lists close. */
      closes?: Entry[];
    }
  /** `announced` is that of `was`, as a registry spells it. */
  | { kind: "word-removed"; word: string; was: Word; announced?: string; renamedTo?: string }
  | { kind: "word-retired"; word: string }
  | { kind: "word-revived"; word: string }
  /** This build no longer announces a retired word. */
  | { kind: "retired-unannounced"; word: string; agent: string }
  | { kind: "provisional-set"; word: string }
  | { kind: "means-changed"; word: string; was: string; provisional: boolean }
  | { kind: "announced-changed"; word: string; was: string }
  | { kind: "announced-set"; word: string }
  /** Released agents may seem to announce this new word. All that have the word `by` do. */
  | { kind: "announced-already"; word: string; by?: string; isFault: boolean; isReleased?: boolean }
  /** The range has versions that no released range of the word has. */
  | ({ kind: "broken-added"; word: string } & Broken)
  /** The released range has versions that the word's ranges no longer have. */
  | ({ kind: "broken-dropped"; word: string } & Broken)
  | { kind: "reworded"; word: string; was: string; reasons: string[] }
  | { kind: "reworded-edited"; word: string; was: string[] };

export type OldestChange =
  | { kind: "oldest-raised"; was?: string }
  | { kind: "oldest-lowered"; was: string }
  /**
   * What a retired word covered is sent to agents below its `since`, or in a `broken` range.
   * This change is `retiring` it, or has `lowered` the oldest version; or else it was `released` so.
   */
  | ({
      kind: "unguarded";
      word: string;
      since?: string;
      cause: "retiring" | "lowered" | "released";
    } & NeededOldest);

/** Of a released word. `example` is the registry's, and `was` the released one. */
export type ExampleChange =
  | { kind: "example-added"; word: string; example: Example }
  /** With no `example`, it was deleted. `isPermitted`: the word is provisional, or newly reworded. */
  | {
      kind: "example-changed";
      word: string;
      was: SpelledExample;
      example?: Example;
      isPermitted: boolean;
    }
  /** It is gone, and so is what it sent. */
  | { kind: "example-outlived"; word: string; was: SpelledExample };

/** `source` is the registry's entry. `entry` is the part of it, or of a released one, at issue. */
export type CoverageChange =
  | {
      kind: "covers-grew";
      word: string;
      source: Entry;
      entry: Entry;
      provisional: boolean;
      /** Only the types changed. */
      byMerge?: boolean;
      /** The released contract lets some of it through, so a new word would refuse that. */
      isSent?: boolean;
      /** The word's released entries on the field whose uses or conditions it no longer spells. */
      replaces?: Entry[];
    }
  /** `movedTo` is a new word that names the use. */
  | { kind: "covers-shrank"; word: string; entry: Entry; provisional: boolean; movedTo?: string }
  | { kind: "harmless-changed"; source: Entry }
  /** A new word may close commands that are let through today. `entry` lists them. */
  | { kind: "list-closes"; word: string; source: Entry; entry: Entry }
  /** `use` is a new command, and each of `flags` is uncovered with it. */
  | { kind: "flags-refused"; use: Command; flags: Entry[] }
  | { kind: "left-behind"; word: string; entry: Entry }
  /** Nothing names it. `behind` is a released word, where only such words lead to it. */
  | { kind: "addition"; use: Use; behind?: string }
  /** Messages that were let through now need a new word. */
  | ({ kind: "word-needed"; word: string; newPattern: boolean } & Refusal)
  /** Messages that were let through are now uncovered. */
  | ({ kind: "closed"; word?: string; was: Entry[] } & Refusal)
  /** Messages that were uncovered now go through. `word` is one whose list kept them closed. */
  | { kind: "opened"; word?: string; source?: Entry; entry: Entry; was: Entry[] };

interface Refusal {
  source: Entry;
  entry: Entry;
  /** The use is new, but its field is required, so the messages cannot leave it out. */
  isRequired?: true;
}

/** A message or an enum. */
interface InType {
  type: string;
}

export type WireChange =
  | {
      kind: "shape-changed";
      use: Use;
      /** Such as "its type, from string to bytes". */
      aspects: string[];
      /** The lists that an excuse must keep to, if it has any. */
      limits: Entry[];
      /** A new word or `harmless` entry names it. */
      excused: boolean;
      /** A released word that it would get round, so that `harmless` cannot excuse it. */
      evades?: string;
      /** It takes a use or a command from that word, so that a new word cannot excuse it either. */
      takesUse?: true;
      /** Messages may now leave out a field that old agents require. */
      wasRequired?: true;
      /** It is only received, and this is what it has become. */
      reply?: "optional" | "required" | "other";
    }
  /** A sent field is gone. `isNeeded`: it was required, and old agents are still sent its message. */
  | ({ kind: "field-dropped"; name: string; isNeeded: boolean } & InType)
  /** A reply that old agents give has a new required field. */
  | { kind: "reply-required"; use: Use }
  /** A new root may be any of the dropped roots `was`, under another name. */
  | { kind: "root-unsettled"; name: string; sent: boolean; was: string[] }
  | ({ kind: "name-moved"; name: string; from: number; to: number; use?: Use } & InType)
  | ({ kind: "number-dropped"; name: string; number: number } & InType)
  | ({ kind: "number-reused"; name: string; number: number; free: number; use?: Use } & InType)
  | ({ kind: "reservation-dropped"; from: number; to: number } & InType)
  | ({ kind: "renamed"; name: string; was: string; use?: Use } & InType)
  /** With `isJsonName`, the field kept its name, and `was` is its JSON name. */
  | ({
      kind: "json-renamed";
      name: string;
      number: number;
      was: string;
      use?: Use;
      isJsonName?: true;
      /** Either contract has `protocol.json`. */
      isWire: boolean;
    } & InType)
  /** In JSON it can go by the name `taken`, which the release `where` has for the number `from`. */
  | ({
      kind: "name-reused";
      name: string;
      number: number;
      taken: string;
      from: number;
      where: string;
      use?: Use;
    } & InType)
  | { kind: "json-dropped" }
  /** `allowed` is what only the new rules accept, where a use can say it and no entry does. */
  | { kind: "rules-changed"; use: Use; lost: string[]; gained: string[]; allowed: Use[] }
  /** It moved to or from `serves`. `words` are released, and cover something that is no longer sent. */
  | {
      kind: "service-turned";
      name: string;
      isServed: boolean;
      isCompared: boolean;
      words: string[];
    }
  /** `words` are the released words that covered something which only it reached. */
  | { kind: "root-dropped"; name: string; words: string[] };
