import type {
  ChoiceNode,
  LimitNode,
  MessageNode,
  TrieNode,
  UseNode,
} from "./link.js";
import { look, type Unchecked } from "./lookup.js";
import { type Cursor, GROUP_END, readTag, readVarint, skip } from "./wire.js";

/** One pass over a message. It is made once, so a pass allocates nothing. */
export interface Scan extends Cursor {
  /** The innermost message that holds the fault, unless that is the root. */
  faultIn: MessageNode | undefined;
  root: number;
  /** For each outcome, whether the peer lacks one of its words. */
  lacks: Uint8Array;
  refused: boolean;
  /** Numbers each message, so that `stamps` never needs clearing. */
  serial: number;
  /** `width` cells for each depth: who wrote each, and a choice's answer. */
  width: number;
  stamps: Int32Array;
  answers: Unchecked<number>;
  /** Set only for the second pass, which explains a refusal. */
  report: Report | undefined;
}

/** Each map leads from a use as a sentence gives it, to its full name. */
export interface Report {
  uncovered: Map<string, string>;
  /** By outcome. */
  lacking: Map<number, Map<string, string>>;
}

/** Applies the two rules to one use. */
export function decide(scan: Scan, use: UseNode): void {
  let isCovered = use.always >= 0;
  if (isCovered && scan.lacks[use.always]) lack(scan, use, use.always, "");
  const { length } = use.limits;
  for (let index = 0; index < length; index++) {
    const { choice, outcomes } = use.limits[index] as LimitNode;
    const position = choose(scan, choice);
    const outcome = look(outcomes, position);
    if (outcome === undefined) continue;
    isCovered = true;
    if (scan.lacks[outcome]) lack(scan, use, outcome, choice.names[position]);
  }
  if (!isCovered) uncover(scan, use);
}

function lack(scan: Scan, use: UseNode, outcome: number, command = ""): void {
  scan.refused = true;
  if (!scan.report) return;
  const uses = scan.report.lacking.get(outcome) ?? new Map<string, string>();
  uses.set(command ? `${use.short} with ${command}` : use.short, use.name);
  scan.report.lacking.set(outcome, uses);
}

function uncover(scan: Scan, use: UseNode): void {
  scan.refused = true;
  if (!scan.report) return;
  const command = Array.from(use.limits as ArrayLike<LimitNode>)
    .map(({ choice }) => choice.names[choose(scan, choice)])
    .find(Boolean);
  const where = command ? `with ${command}` : "outside the commands it lists";
  scan.report.uncovered.set(`${use.short} ${where}`, use.name);
}

/** The position of the alternative that holds here, or -1. */
function choose(scan: Scan, choice: ChoiceNode): number {
  const { message } = choice;
  if (!message) return scan.root;
  if (message.depth < 0) return -1;
  const cell = message.depth * scan.width + choice.cell;
  if (scan.stamps[cell] !== message.serial) {
    scan.stamps[cell] = message.serial;
    scan.answers[cell] = findChoice(scan, choice, message);
  }
  return scan.answers[cell] as number;
}

/**
 * The command may come after the use, so this reads the message's own tags.
 * The walk itself refuses bad bytes, and a second answer.
 */
function findChoice(scan: Scan, choice: ChoiceNode, at: MessageNode): number {
  const { bytes } = scan;
  const { end } = at;
  let pos = at.start;
  while (pos >= 0 && pos < end) {
    let tag = bytes[pos++] as number;
    if (tag > 127) {
      pos = readTag(scan, pos - 1, end);
      tag = scan.low;
    }
    if (pos < 0 || (tag & 7) === GROUP_END) break;
    if (choice.field === 0) {
      const position = look(choice.positions, tag >>> 3);
      if (position !== undefined) return position;
    } else if (choice.field === tag >>> 3) {
      readVarint(scan, pos, end);
      return look(choice.positions, scan.low) ?? -1;
    }
    const isShort = (tag & 7) === 0 && (bytes[pos] as number) < 128;
    pos = isShort ? pos + 1 : skip(scan, tag, pos, end, at.depth);
  }
  return choice.absent;
}

/** Decides each pattern that the string between `at` and `end` matches. */
export function matchString(
  scan: Scan,
  trie: TrieNode,
  at: number,
  end: number,
): void {
  let node: TrieNode | undefined = trie;
  for (let pos = at; node; pos++) {
    if (node.prefix) decide(scan, node.prefix);
    if (pos === end) {
      if (node.exact) decide(scan, node.exact);
      return;
    }
    node = look(node.next, scan.bytes[pos] as number);
  }
}
