import type { Occurrence } from "./elements.js";
import type { Uses } from "./explain.js";
import { type Frame, nearest, stamp } from "./frames.js";
import { ensure, look, type Unchecked } from "./lookup.js";
import { isPresent } from "./match.js";
import type {
  ConditionNode,
  DecisionNode,
  Entries,
  GuardedNode,
  LimitNode,
  MessageNode,
  TrieNode,
  UseNode,
} from "./nodes.js";
import type { Standing } from "./standing.js";
import {
  type Cursor,
  DELIMITED,
  GROUP_END,
  readTag,
  readVarint,
  skip,
  VARINT,
} from "./wire.js";

/** One pass over a message. It is made once, so a pass allocates nothing. */
export interface Scan extends Cursor {
  types: Unchecked<MessageNode>;
  /** The innermost message that holds the fault. */
  faultIn: MessageNode | undefined;
  root: number;
  standing: Standing;
  /** The frame of the root, and that of the use that is being decided. */
  first: Frame;
  frame: Frame;
  /** Where the skim is. */
  pos: number;
  errand: UseNode | undefined;
  refused: boolean;
  /** What the walk is examining, and what a condition is. */
  here: Occurrence;
  ahead: Occurrence;
  /** Set only for the second pass, which explains a refusal. */
  report: Report | undefined;
}

export interface Report {
  uncovered: Uses;
  /** By outcome. */
  lacking: Map<number, Uses>;
}

/** Applies the two rules to one use. */
export function decide(scan: Scan, use: UseNode): void {
  if (use.guarded !== undefined) decideGuarded(scan, use, use.guarded);
  else if (!applyEntries(scan, use, use)) uncover(scan, use, [use]);
}

/** Entries with a false condition neither need their word nor close a thing. */
function decideGuarded(
  scan: Scan,
  use: UseNode,
  all: Unchecked<GuardedNode>,
): void {
  let isNamed = false;
  let isCovered = false;
  const { length } = all;
  for (let index = 0; index < length; index++) {
    const entries = all[index] as GuardedNode;
    if (!isActive(scan, entries)) continue;
    isNamed = true;
    if (applyEntries(scan, use, entries)) isCovered = true;
  }
  if (isNamed && !isCovered) uncover(scan, use, activeIn(scan, all));
}

function activeIn(scan: Scan, all: Unchecked<GuardedNode>): Entries[] {
  const list = Array.from(all as ArrayLike<GuardedNode>);
  return list.filter((entries) => isActive(scan, entries));
}

function isActive(scan: Scan, { conditions }: GuardedNode): boolean {
  const { length } = conditions;
  for (let index = 0; index < length; index++) {
    const { test, roots, wanted } = conditions[index] as ConditionNode;
    const isTrue = test ? isPresent(scan, test) : roots.includes(scan.root);
    if (isTrue !== wanted) return false;
  }
  return true;
}

/** Returns whether one of the entries holds. */
function applyEntries(scan: Scan, use: UseNode, entries: Entries): boolean {
  const { always, limits } = entries;
  const { lacks } = scan.standing;
  let isCovered = always >= 0;
  if (isCovered && lacks[always]) lack(scan, use, always, "");
  const { length } = limits;
  for (let index = 0; index < length; index++) {
    const { decision, outcomes } = limits[index] as LimitNode;
    const position = choose(scan, decision);
    const outcome = look(outcomes, position);
    if (outcome === undefined) continue;
    isCovered = true;
    if (lacks[outcome]) lack(scan, use, outcome, decision.names[position]);
  }
  return isCovered;
}

function lack(scan: Scan, use: UseNode, outcome: number, command = ""): void {
  scan.refused = true;
  if (!scan.report) return;
  const uses = ensure(scan.report.lacking, outcome, (): Uses => new Map());
  uses.set(command ? `${use.short} with ${command}` : use.short, use.name);
}

export function unknown(report: Report, use: string): void {
  report.uncovered.set(`the unknown ${use}`, use);
}

function uncover(scan: Scan, use: UseNode, active: Entries[]): void {
  scan.refused = true;
  if (!scan.report) return;
  const command = active
    .flatMap(({ limits }) => Array.from(limits as ArrayLike<LimitNode>))
    .map(({ decision }) => decision.names[choose(scan, decision)])
    .find(Boolean);
  const where = command ? `with ${command}` : "outside the commands it lists";
  scan.report.uncovered.set(`${use.short} ${where}`, use.name);
}

/** The position of the command that holds here, or -1. */
function choose(scan: Scan, decision: DecisionNode): number {
  const { message } = decision;
  if (!message) return scan.root;
  const frame = nearest(scan.frame, message);
  if (frame === undefined) return -1;
  if (!stamp(frame, decision.cell)) {
    frame.answers[decision.cell] = findCommand(scan, decision, frame);
  }
  return frame.answers[decision.cell] as number;
}

/**
 * The command may come after the use, so this reads the message's own tags.
 * The walk itself refuses bad bytes, and a second answer.
 */
function findCommand(
  scan: Scan,
  decision: DecisionNode,
  { start, end, depth }: Frame,
): number {
  const { bytes } = scan;
  let pos = start;
  while (pos >= 0 && pos < end) {
    let tag = bytes[pos++] as number;
    if (tag > 127) {
      pos = readTag(scan, pos - 1, end);
      tag = scan.low;
    }
    if (pos < 0 || (tag & 7) === GROUP_END) break;
    if (decision.field === 0) {
      const position = look(decision.positions, tag >>> 3);
      if (position !== undefined) return position;
    } else if (decision.field === tag >>> 3) {
      readVarint(scan, pos, end);
      return look(decision.positions, scan.low) ?? -1;
    }
    const size = pos < end ? (bytes[pos] as number) : 128;
    if (size < 128 && (tag & 7) === VARINT) pos++;
    else if (size < 128 && (tag & 7) === DELIMITED) pos += 1 + size;
    else pos = skip(scan, tag, pos, end, depth);
  }
  return decision.absent;
}

/** Calls `onMatch` with each pattern that the string between `at` and `end` matches. */
export function matchString(
  scan: Scan,
  trie: TrieNode,
  at: number,
  end: number,
  onMatch: (scan: Scan, use: UseNode) => void,
): void {
  const { bytes } = scan;
  let node: TrieNode | undefined = trie;
  for (let pos = at; node; pos++) {
    const { lead } = node;
    const { length } = lead;
    if (length > end - pos) return;
    // Strings that differ most often share their start.
    for (let index = length - 1; index >= 0; index--) {
      if (bytes[pos + index] !== lead[index]) return;
    }
    pos += length;
    if (node.prefix) onMatch(scan, node.prefix);
    if (pos === end) {
      if (node.exact) onMatch(scan, node.exact);
      return;
    }
    node = look(node.next, bytes[pos] as number);
  }
}
