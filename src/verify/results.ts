// What was seen of the builds, as plain data for the rules and the report. Messages and answers are
// text by now, each on one line.
import type { Agent, Broken } from "../contract/contract.js";
import type { Command, Entry } from "../contract/entries.js";
import type { Example } from "../contract/examples.js";
import type { Use } from "../contract/uses.js";
import type { Probe } from "./messages.js";

export interface Hello {
  version: string;
  /** Sorted. */
  words: string[];
}

/** A word that a build announces, and that the registry calls broken in its version. */
export interface BrokenWord extends Broken {
  word: string;
}

/** One example, sent to a build. */
export interface Attempt {
  /** Absent for one under `verify.examples`. */
  word?: string;
  example: Example;
  needs: string[];
  isTelling: boolean;
  /** The example as far as the step that failed. */
  reached: Probe;
  sent: string;
  /** What the build did, to follow its name: `replies { done: {} }`. */
  answer: string;
  passes: boolean;
  /** A hang counts as a crash. */
  failure?: "wrong" | "error" | "crash";
  /** Where the answer is not what was expected. */
  differences: string[];
  /** A slip of the adapter that would explain the failure. */
  hint?: string;
  /** Its last output, where it does not pass. */
  logs: string[];
}

/** A word with no example that the build can be sent or, with `missing`, with too few. */
export interface Gap {
  word: string;
  missing?: { entry: Entry; commands: Command[] }[];
  /** Whether it has an example that does not count, for want of `expect` or `effects`. */
  hasUntelling: boolean;
  /** Whether such an example has either key, but only before the step that needs the word. */
  isCheckedTooEarly?: boolean;
}

/** What the baseline does with an example of a word that it lacks. */
export interface Observation {
  word: string;
  /** It `survives` an example that asks for no more. */
  outcome: "loud" | "wrong" | "right" | "survives";
  sent: string;
  answer: string;
  differences: string[];
}

/** One cause of different answers, with the smallest message that shows it. */
export interface Divergence {
  sent: string;
  answers: { baseline: string; build: string };
  differences: string[];
  /** Whether both replied, so that nobody would notice. */
  isSilent: boolean;
  /** False where only reports or effects differ. */
  isInReply: boolean;
  /** The flag or the command that the answers turn on. */
  use: Use;
  /** For a flag, the commands with which it does. */
  commands: Command[];
  /** The smallest messages of other commands that show the same. */
  others: string[];
  /** The entry that lets `use` through to the baseline, if one names it. */
  named?: { word?: string; entry: Entry };
  logs: string[];
  /** Where the baseline crashed or hung. */
  baselineLogs: string[];
}

/** One cause of crashes or hangs, with the smallest message that shows it. */
export interface Crash {
  sent: string;
  answer: string;
  isHang: boolean;
  /** Whether the baseline does the same. */
  isOld: boolean;
  /** Present if the baseline gives no answer either. It has logs only where they say something else. */
  baseline?: { isHang: boolean; logs: string[] };
  /** The flag or the command that it turns on. */
  use: Use;
  others: string[];
  logs: string[];
}

/** One way in which probes failed in both builds, with the smallest of them and each build's answer. */
export interface SharedFailure {
  sent: string;
  baseline: string;
  build: string;
  count: number;
}

export interface ProbeCounts {
  /** Sent to both builds. */
  ran: number;
  /** Sent only to the new build, to see whether it survives them. */
  alone: number;
  /** Of those that ran, how many ended in an error, a crash or a hang in both. */
  failedInBoth: number;
  failures: SharedFailure[];
  /** The messages that crashed or hung the build once, and not twice running in fresh processes. */
  unrepeated: string[];
  leftOut: {
    /** The gate would not send them to both builds. */
    refused: number;
    /** They have a field that the baseline's release lacks, and that nothing names. */
    unknownToBaseline: number;
    overLimit: number;
    /** Their first answers differed or were crashes, after the most causes that one run looks for. */
    unexamined: number;
  };
}

/** Reply fields that differed and did not count, by cause. */
export interface NotCompared {
  /** They differ between two runs of one build. */
  varying: string[];
  /** The baseline never sent them, and its lock does not show that it has them. */
  neverSent: string[];
}

export interface BaselineResult extends Hello {
  /** Where its own lock was found. */
  lock?: string;
  /** It counts as lacking these. Absent where there are none. */
  broken?: BrokenWord[];
  observations: Observation[];
  probes: ProbeCounts;
  notCompared: NotCompared;
}

export interface Verification {
  agent: Agent;
  hello: Hello;
  broken: BrokenWord[];
  /** The examples whose words the build announces. */
  attempts: Attempt[];
  /** Those of words that its agent declines. */
  declined: Attempt[];
  gaps: Gap[];
  isStrict: boolean;
  baseline?: Hello;
  divergences: Divergence[];
  crashes: Crash[];
}
