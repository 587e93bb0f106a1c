import { decide, type Report, type Scan } from "./decide.js";
import type { Grounds, Uses } from "./explain.js";
import { found } from "./facts.js";
import { FRAME, openFrame } from "./frames.js";
import { standingOf } from "./idle.js";
import { ensure } from "./lookup.js";
import type { Protocol, RootNode, UseNode } from "./nodes.js";
import { walk } from "./walk.js";
import { MAX_DEPTH } from "./wire.js";

const NO_ROOT = "no sent message's full name and no gRPC path";
const NO_BYTES = new Uint8Array(0);

export type Judge = (root: string, bytes: Uint8Array) => Grounds | undefined;

function createScan({ steps, types, fields, width }: Protocol): Scan {
  return {
    steps,
    types,
    fields,
    bytes: NO_BYTES,
    low: 0,
    high: false,
    fault: "",
    upper: 0,
    from: 0,
    faultIn: undefined,
    root: 0,
    standing: { lacks: NO_BYTES, idleUses: NO_BYTES, idleFields: NO_BYTES },
    depth: -1,
    frames: new Int32Array((MAX_DEPTH + 1) * FRAME),
    refused: false,
    serial: 0,
    width,
    stamps: new Int32Array((MAX_DEPTH + 1) * width),
    answers: new Int32Array((MAX_DEPTH + 1) * width),
    here: { keyAt: 0, keyEnd: 0, at: 0, end: 0 },
    ahead: { keyAt: 0, keyEnd: 0, at: 0, end: 0 },
    report: undefined,
  };
}

/** Returns whether the bytes are well formed. `scan.refused` says the rest. */
function pass(scan: Scan, root: RootNode, bytes: Uint8Array): boolean {
  if (scan.serial > 1 << 28) {
    scan.serial = 0;
    scan.stamps.fill(0);
  }
  scan.bytes = bytes;
  scan.root = root.position;
  scan.refused = false;
  const { message, uses } = root;
  const { length } = uses;
  if (length > 0) {
    openFrame(scan, message.base, 0, bytes.length, 0);
    for (let at = 0; at < length; at++) decide(scan, uses[at] as UseNode);
  }
  const end = walk(scan, message, 0, bytes.length, 0, 0);
  scan.bytes = NO_BYTES;
  return end >= 0;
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
  return (announced) => {
    const [forward, backward] = [forwardFor(announced), reverseFor(announced)];
    return (name, bytes) => {
      if (rootNamed(roots, name) || !rootNamed(reverse.roots, name)) {
        return forward(name, bytes);
      }
      const grounds = backward(name, bytes);
      return grounds && { ...grounds, isReverse: true };
    };
  };
}

/** The judges of one protocol share one scan. */
function oneWayJudges(protocol: Protocol): Judges {
  const { roots } = protocol;
  const scan = createScan(protocol);
  let lastName = "";
  let lastRoot: RootNode | undefined;

  return (announced) => {
    const standing = standingOf(protocol, announced);
    return (name, bytes) => {
      if (!(bytes instanceof Uint8Array) && !isForeignBytes(bytes)) {
        return malformed("it is not a Uint8Array");
      }
      if (name !== lastName) {
        lastName = name;
        lastRoot = rootNamed(roots, name);
      }
      const root = lastRoot;
      if (root) {
        scan.standing = standing;
        if (!pass(scan, root, bytes)) {
          const type = scan.faultIn ?? root.message;
          scan.faultIn = undefined;
          return malformed(`in ${type.name}, ${scan.fault}`);
        }
        if (!scan.refused) return undefined;
      }
      const report: Report = { uncovered: new Map(), lacking: new Map() };
      scan.report = report;
      if (root) pass(scan, root, bytes);
      else report.uncovered.set(`the root ${name}, which is ${NO_ROOT}`, name);
      scan.report = undefined;
      return groundsOf(protocol, report, announced);
    };
  };
}
