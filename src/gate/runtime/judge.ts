import { LONGEST } from "./dash.js";
import { decide, type Report, type Scan } from "./decide.js";
import type { Grounds, Uses } from "./explain.js";
import { found } from "./facts.js";
import { createFrames, openFrame } from "./frames.js";
import { ensure } from "./lookup.js";
import type { Protocol, RootNode, UseNode } from "./nodes.js";
import { skim } from "./skim.js";
import { standingOf, standingsOf } from "./standing.js";
import { rowOf } from "./steps.js";
import { walk } from "./walk.js";

const NO_ROOT = "no sent message's full name and no gRPC path";
const NO_BYTES = new Uint8Array(0);

export type Judge = (root: string, bytes: Uint8Array) => Grounds | undefined;

export function createScan({ types, width }: Protocol): Scan {
  const first = found(createFrames(width).inner);
  return {
    types,
    bytes: NO_BYTES,
    low: 0,
    high: false,
    fault: "",
    upper: 0,
    from: 0,
    faultIn: undefined,
    root: 0,
    standing: standingOf({ uses: [], types: [] }, []),
    first,
    frame: first,
    pos: 0,
    errand: undefined,
    refused: false,
    here: { keyAt: 0, keyEnd: 0, at: 0, end: 0 },
    ahead: { keyAt: 0, keyEnd: 0, at: 0, end: 0 },
    report: undefined,
  };
}

/**
 * Returns false for malformed bytes, and sets `scan.refused` for a use at fault.
 * Without a report, it may also return false at such a use.
 */
export function pass(scan: Scan, root: RootNode, bytes: Uint8Array): boolean {
  scan.bytes = bytes;
  scan.root = root.position;
  scan.refused = false;
  const { message, uses } = root;
  const frame = scan.first;
  openFrame(frame, message.id, rowOf(scan.standing, message), 0, bytes.length);
  scan.frame = frame;
  const { length } = uses;
  for (let at = 0; at < length; at++) decide(scan, uses[at] as UseNode);
  const isWellFormed = scan.report
    ? walk(scan, message, 0, bytes.length, frame.outer, 0) >= 0
    : skim(scan, frame);
  scan.bytes = NO_BYTES;
  return isWellFormed;
}

/** A Uint8Array from another frame or test sandbox fails `instanceof`. */
function isForeignBytes(value: unknown): boolean {
  const tag = Object.prototype.toString.call(value);
  return ArrayBuffer.isView(value) && tag === "[object Uint8Array]";
}

/** protobufjs gives full names a leading dot. JavaScript may pass anything. */
function rootNamed(
  roots: Protocol["roots"],
  name: unknown,
): RootNode | undefined {
  const text = String(name);
  return roots.get(text.startsWith(".") ? text.slice(1) : text);
}

function malformed(fault: string): Grounds {
  return { fault, uncovered: new Map(), missing: [] };
}

function faultOf({ faultIn, fault }: Scan, { message }: RootNode): Grounds {
  return malformed(`in ${(faultIn ?? message).name}, ${fault}`);
}

function groundsOf(
  { words, outcomes }: Protocol,
  { uncovered, lacking }: Report,
  announced: Set<string>,
): Grounds {
  const byWord = new Map<string, Uses>();
  lacking.forEach((uses, outcome) => {
    for (const word of found(outcomes[outcome])) {
      if (announced.has(word)) continue;
      const all = ensure(byWord, word, (): Uses => new Map());
      uses.forEach((name, text) => {
        all.set(text, name);
      });
    }
  });
  const missing = Array.from(byWord, ([word, uses]) => ({
    word,
    since: words.get(word) ?? "",
    uses,
  }));
  missing.sort((a, b) => (a.word < b.word ? -1 : 1));
  return { uncovered, missing };
}

type Judges = (words: Set<string>) => Judge;

/** Gives a judge of both directions for each set of announced words. */
export function judgesOf(protocol: Protocol): Judges {
  const { roots, reverse } = protocol;
  const forwardFor = oneWayJudges(protocol);
  if (!reverse) return forwardFor;
  const reverseFor = oneWayJudges(reverse);
  let lastName = "";
  let isReverse = false;
  return (announced) => {
    const [forward, backward] = [forwardFor(announced), reverseFor(announced)];
    return (name, bytes) => {
      if (name !== lastName) {
        isReverse = !rootNamed(roots, name) && !!rootNamed(reverse.roots, name);
        lastName = name;
      }
      if (!isReverse) return forward(name, bytes);
      const grounds = backward(name, bytes);
      return grounds && { ...grounds, isReverse: true };
    };
  };
}

/** The judges of one protocol share one scan. */
function oneWayJudges(protocol: Protocol): Judges {
  const { roots } = protocol;
  const scan = createScan(protocol);
  const standingFor = standingsOf(protocol);
  let lastName = "";
  let lastRoot: RootNode | undefined;

  return (announced) => {
    const standing = standingFor(announced);
    return (name, bytes) => {
      if (!(bytes instanceof Uint8Array) && !isForeignBytes(bytes)) {
        return malformed("it is not a Uint8Array");
      }
      if (name !== lastName) {
        lastName = name;
        lastRoot = rootNamed(roots, name);
      }
      const root = lastRoot;
      scan.standing = standing;
      if (root && bytes.length < LONGEST) {
        if (pass(scan, root, bytes) && !scan.refused) return undefined;
      }
      const report: Report = { uncovered: new Map(), lacking: new Map() };
      if (root) {
        scan.faultIn = undefined;
        scan.report = report;
        const isWellFormed = pass(scan, root, bytes);
        scan.report = undefined;
        if (!isWellFormed) return faultOf(scan, root);
        if (!scan.refused) return undefined;
      } else {
        report.uncovered.set(`the root ${name}, which is ${NO_ROOT}`, name);
      }
      return groundsOf(protocol, report, announced);
    };
  };
}
