import { type Announcement, type Peer, RefusalError } from "./api.js";
import { decide, type Report, type Scan } from "./decide.js";
import { explain, malformed } from "./explain.js";
import { link, type RootNode, type UseNode } from "./link.js";
import type { Tables } from "./tables.js";
import { openChoices, walk } from "./walk.js";
import { MAX_DEPTH } from "./wire.js";

const NO_ROOT = "no sent message's full name and no gRPC path";
const NO_BYTES = new Uint8Array(0);

function createScan(tables: Tables): Scan {
  let width = tables.choices.reduce((most, c) => Math.max(most, c.cell + 1), 0);
  for (const { fields } of tables.messages) {
    for (const { slot = 0 } of fields) width = Math.max(width, slot + 1);
  }
  return {
    bytes: NO_BYTES,
    low: 0,
    high: false,
    fault: "",
    faultIn: undefined,
    root: 0,
    lacks: NO_BYTES,
    refused: false,
    serial: 0,
    width,
    stamps: new Int32Array((MAX_DEPTH + 1) * width),
    answers: new Int32Array((MAX_DEPTH + 1) * width),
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
  scan.root = root.index;
  scan.refused = false;
  const { message, uses } = root;
  const { length } = uses;
  if (length > 0) {
    openChoices(scan, message, 0, bytes.length, 0);
    for (let at = 0; at < length; at++) decide(scan, uses[at] as UseNode);
    message.depth = -1;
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
function withoutDot(name: unknown): string {
  const text = String(name);
  return text.startsWith(".") ? text.slice(1) : text;
}

export function createGate<W extends string>(
  tables: Tables<W>,
): (announcement: Announcement) => Peer<W> {
  const roots = link(tables);
  const scan = createScan(tables);
  let lastName = "";
  let lastRoot: RootNode | undefined;
  const known = new Set<string>(tables.words.map(([name]) => name));

  return (announcement) => {
    const version = announcement.version ?? "";
    const words = Array.from(announcement.words ?? []);
    const announced = new Set(words.filter((word) => known.has(word)));
    const isLacked = tables.words.map(([name]) => !announced.has(name));
    const lacks = Uint8Array.from(tables.outcomes, (needed) =>
      needed.some((word) => isLacked[word]) ? 1 : 0,
    );

    const refusal: Peer<W>["refusal"] = (name, bytes) => {
      if (!(bytes instanceof Uint8Array) && !isForeignBytes(bytes)) {
        return malformed("it is not a Uint8Array", version);
      }
      if (name !== lastName) {
        lastName = name;
        lastRoot = roots.get(name) ?? roots.get(withoutDot(name));
      }
      const root = lastRoot;
      if (root) {
        scan.lacks = lacks;
        if (!pass(scan, root, bytes)) {
          const { row } = scan.faultIn ?? root.message;
          scan.faultIn = undefined;
          return malformed(`in ${row.name}, ${scan.fault}`, version);
        }
        if (!scan.refused) return undefined;
      }
      const report: Report = { uncovered: new Map(), lacking: new Map() };
      scan.report = report;
      if (root) pass(scan, root, bytes);
      else report.uncovered.set(`the root ${name}, which is ${NO_ROOT}`, name);
      scan.report = undefined;
      return explain(tables, report, announced, version);
    };

    return {
      supports: (word) => announced.has(word),
      refusal,
      assert(name, bytes) {
        const refused = refusal(name, bytes);
        if (refused) throw new RefusalError(refused);
      },
    };
  };
}
