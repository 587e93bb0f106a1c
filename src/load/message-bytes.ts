// Decodes bytes for `evaluate`, and refuses those that a gate calls malformed. docs/gate.md has the
// rules. A library's decoder would not do: it merges and drops the copies that a gate judges.
//
// `capword needs` uses this and runs no gate. A test holds it to one, on whole and damaged messages.
import { isUtf8 } from "node:buffer";
import { ensure, known } from "../base/collections.js";
import type { Contract } from "../contract/contract.js";
import { isFollowed } from "../contract/masks.js";
import { askedUses, judgedUses } from "../contract/semantics/asked.js";
import type { Message, Value } from "../contract/semantics/evaluate.js";
import {
  ANY,
  childOf,
  FIELD_MASK,
  type Field,
  hasStructKeys,
  isSingular,
  wrappedIn,
} from "../contract/types.js";
import { UNSPELLED } from "../contract/use-kinds/pattern.js";
import { type FieldUse, isPatternUse } from "../contract/uses.js";
import { isExternal, isLeaf } from "../contract/well-known.js";
import {
  type Cursor,
  cursorOn,
  fail,
  hasMore,
  inside,
  isZero,
  type Raw,
  readElements,
  readTag,
  readValue,
  type Shape,
  skip,
  zeroOf,
} from "./wire.js";

export interface Decoded {
  /** Each field is a list of the copies that set it, and so is each key of a map. */
  message: Message;
  /** The first of the fields that the protos do not declare, such as `t.Cmd.#9`. */
  unknown: string[];
}

/** As in a gate. A message may hold millions. */
const MAX_UNKNOWN = 1000;

const TWICE = "it sets a oneof, or a field that must be single, twice";
const BYTES: Shape = { kind: "scalar", type: "bytes" };

interface Decoding {
  contract: Contract;
  unknown: string[];
}

/** Throws `Malformed`. */
export function decodeMessage(contract: Contract, type: string, bytes: Uint8Array): Decoded {
  const unknown: string[] = [];
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return { message: readMessage({ contract, unknown }, cursorOn(buffer, type)), unknown };
}

function readMessage(decoding: Decoding, at: Cursor): Message {
  const { contract } = decoding;
  const { fields } = known(contract.messages, at.type);
  const lists: Record<number, Value[]> = {};
  const maps: Record<number, Map<string, Value[]>> = {};
  /** The oneofs, fields and keys that may come only once, and have come. */
  const seen = new Set<string | number>();
  const once = (what: string | number, why: string): void => {
    if (seen.has(what)) fail(at, why);
    seen.add(what);
  };
  while (hasMore(at)) {
    const { number, wire } = readTag(at);
    const field = fields.get(number);
    if (!field) {
      if (!isLeaf(contract, at.type)) noteUnknown(decoding, at, number);
      skip(at, number, wire);
    } else if (field.key !== undefined) {
      const [key, value] = readEntry(decoding, at, field, wire);
      const exact = Buffer.isBuffer(key) ? key.toString("latin1") : String(key);
      if (hasDistinctKeys(contract, at.type, field))
        once(`${number} ${exact}`, "it repeats a key of a map");
      maps[number] ??= new Map();
      ensure(maps[number], Buffer.isBuffer(key) ? textOf(key) : exact, () => []).push(
        elementOf(decoding, { ...at, depth: at.depth + 1 }, field, value),
      );
    } else {
      if (mustBeSingle(contract, at.type, field)) once(field.oneof ?? number, TWICE);
      const list = lists[number] ?? [];
      const most = isOpaque(contract, at.type, field) ? 1 : Number.POSITIVE_INFINITY;
      for (const raw of readCopy(contract, at, field, wire))
        if (list.length < most) list.push(elementOf(decoding, at, field, raw));
      lists[number] = list;
    }
  }
  return Object.assign(lists, maps);
}

function noteUnknown({ unknown }: Decoding, { type }: Cursor, number: number): void {
  if (unknown.length < MAX_UNKNOWN) unknown.push(`${type}.#${number}`);
}

function namedUses(contract: Contract, type: string, { number }: Field): FieldUse[] {
  return [...askedUses(contract, type, number), ...judgedUses(contract, type, number)];
}

/** Whether all that matters is that the field is set, so that one element can stand for millions. */
function isOpaque(contract: Contract, type: string, field: Field): boolean {
  if (field.kind !== "scalar" || field.embedded || field.bits) return false;
  return namedUses(contract, type, field).every(({ kind }) => kind === "field");
}

function mustBeSingle(contract: Contract, type: string, field: Field): boolean {
  if (field.oneof !== undefined) return true;
  const isMessage = childOf(field) !== undefined && !isExternal(contract, field.type);
  return isSingular(field) && (isMessage || askedUses(contract, type, field.number).length > 0);
}

function hasDistinctKeys(contract: Contract, type: string, { number }: Field): boolean {
  const isCounted = judgedUses(contract, type, number).some(({ kind }) => kind === "count");
  return isCounted || askedUses(contract, type, number).length > 0;
}

/** The elements that follow one tag: many in a packed list, and none for an implicit zero. */
function* readCopy(contract: Contract, at: Cursor, field: Field, wire: number): Generator<Raw> {
  if (isExternal(contract, field.type)) yield readRaw(contract, at, field, field.number, wire);
  else
    for (const raw of readElements(at, field, wire))
      if (field.label !== "implicit" || !isZero(raw)) yield raw;
}

function readRaw(contract: Contract, at: Cursor, shape: Shape, number: number, wire: number): Raw {
  if (!isExternal(contract, shape.type)) return readValue(at, shape, number, wire);
  // An external type may be a message or an enum, so all that is known is that it is there.
  skip(at, number, wire);
  return true;
}

function readEntry(decoding: Decoding, at: Cursor, field: Field, wire: number): [Raw, Raw] {
  const bytes = readRaw(decoding.contract, at, BYTES, field.number, wire) as Buffer;
  const type = `${at.type}.${field.name}`;
  const entry = inside({ ...at, type }, bytes, type);
  const key: Shape = { kind: "scalar", type: field.key ?? "" };
  return readPair(decoding.contract, entry, [key, field], (number) =>
    noteUnknown(decoding, entry, number),
  );
}

/** Reads fields 1 and 2, of a map's entry or an `Any`. An absent one is its zero. */
function readPair(
  contract: Contract,
  at: Cursor,
  shapes: [Shape, Shape],
  onOther?: (number: number) => void,
): [Raw, Raw] {
  const found: Raw[] = [];
  while (hasMore(at)) {
    const { number, wire } = readTag(at);
    const shape = shapes[number - 1];
    if (found[number - 1] !== undefined) fail(at, TWICE);
    if (shape) found[number - 1] = readRaw(contract, at, shape, number, wire);
    else {
      onOther?.(number);
      skip(at, number, wire);
    }
  }
  return [found[0] ?? zeroOf(shapes[0]), found[1] ?? zeroOf(shapes[1])];
}

/** Looks into one element of a field of this message. */
function elementOf(decoding: Decoding, at: Cursor, field: Field, raw: Raw): Value {
  const { contract } = decoding;
  if (!Buffer.isBuffer(raw)) return raw;
  const child = childOf(field);
  if (child === undefined) return field.type === "string" ? textOf(raw) : raw;
  if (isExternal(contract, child)) return {};
  const uses = namedUses(contract, at.type, field);
  if (field.type === ANY && (field.holds || uses.some(({ kind }) => kind === "held")))
    return readAny(decoding, field, inside({ ...at, type: ANY }, raw, ANY), at.type);
  const inner = inside(at, raw, child);
  const wrapped = wrappedIn(field);
  if (
    wrapped &&
    (field.bits || uses.some(({ kind }) => kind !== "field" && kind !== "count" && kind !== "key"))
  )
    return readWrapper(inner, wrapped);
  if (hasStructKeys(field) && uses.some(isPatternUse)) return readStruct(contract, inner);
  return field.type === FIELD_MASK && (uses.some(isPatternUse) || isFollowed(contract, field))
    ? readMask(contract, inner)
    : readMessage(decoding, inner);
}

function readAny(decoding: Decoding, { holds }: Field, at: Cursor, owner: string): Message {
  const { contract } = decoding;
  const [url, payload] = readPair(contract, at, [BYTES, BYTES]) as [Buffer, Buffer];
  const name = url.toString("latin1", url.lastIndexOf("/") + 1);
  // The name of a type that is not listed is shown to people, and may hold anything.
  if (holds?.includes(name) === false)
    return { 1: name.slice(0, 200).replace(/[^!-~]/g, "\ufffd") };
  if (!holds || isExternal(contract, name)) return { 1: name };
  return { 1: name, 2: readMessage(decoding, inside({ ...at, type: owner }, payload, name)) };
}

/** Of several values, every decoder keeps the last. */
function readWrapper(at: Cursor, type: string): Message {
  const shape: Shape = { kind: "scalar", type };
  let value = zeroOf(shape);
  while (hasMore(at)) {
    const { number, wire } = readTag(at);
    if (number === 1) value = readValue(at, shape, number, wire);
    else skip(at, number, wire);
  }
  return { 1: Buffer.isBuffer(value) ? textOf(value) : value };
}

/** Reads the keys, and nothing inside their values. */
function readStruct(contract: Contract, at: Cursor): Message {
  const entries = new Map<string, Value>();
  while (hasMore(at)) {
    const { number, wire } = readTag(at);
    if (number === 1) {
      const entry = inside(at, readValue(at, BYTES, number, wire) as Buffer, at.type);
      entries.set(textOf(readPair(contract, entry, [BYTES, BYTES])[0] as Buffer), {});
    } else skip(at, number, wire);
  }
  return { 1: entries };
}

function readMask(contract: Contract, at: Cursor): Message {
  const paths: string[] = [];
  while (hasMore(at)) {
    const { number, wire } = readTag(at);
    if (number === 1) paths.push(textOf(readRaw(contract, at, BYTES, number, wire) as Buffer));
    else skip(at, number, wire);
  }
  return { 1: paths };
}

/** A gate compares bytes, so those that are not UTF-8 match nothing, not even a real U+FFFD. */
function textOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString("latin1")
    .split("\xef\xbf\xbd")
    .map((part) => Buffer.from(part, "latin1").toString().replaceAll("\ufffd", UNSPELLED))
    .join("\ufffd");
}
