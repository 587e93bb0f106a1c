import type { Finding, KnownWord } from "./findings.js";
import { type Bytes, NO_BYTES, Value } from "./value.js";

/** Protobuf's wire types. */
export const VARINT = 0;
export const FIXED64 = 1;
export const LENGTH = 2;
export const GROUP = 3;
export const GROUP_END = 4;
export const FIXED32 = 5;
/** For a type that may be a message or an enum. */
export const EITHER = -1;

export const CUT_SHORT = "it ends in the middle of a field";
export const TWICE = "it sets a oneof, or a field that must be single, twice";

export type Read = (r: Reader) => void;

/** A Uint8Array from another frame or a test sandbox fails `instanceof`. */
export function isBytes(value: unknown): boolean {
  if (value instanceof Uint8Array) return true;
  const tag = Object.prototype.toString.call(value);
  return ArrayBuffer.isView(value) && tag === "[object Uint8Array]";
}

/** At the first fault in the bytes, it records that and reads no further. */
export class Reader {
  bytes: Bytes = NO_BYTES;
  pos = 0;
  rootName = "";
  /** For each word, 1 if the peer lacks it. */
  lacks: Bytes = NO_BYTES;
  /** By a key that drops repeats. */
  readonly findings: Map<string, Finding> = new Map<string, Finding>();
  /** The words of earlier reports that this one has not spoken of. */
  kept: Set<string> = new Set<string>();
  unknowns = 0;
  fault = "";
  isReverse = false;
  /** The message that is being read: its name, its end and its level. */
  type = "";
  end = 0;
  depth = 0;
  /** The last tag, and the upper half of the last varint. */
  field = 0;
  wire = 0;
  high = 0;
  /** What `read` found, and the level of the message that has it. */
  readonly value: Value = new Value(this);
  valueDepth = 0;
  /** The key of a map's entry. */
  readonly key: Value = new Value(this);
  /** The `type_url` of an `Any`. */
  readonly url: Value = new Value(this);
  /** Where a packed list ends. */
  listEnd = 0;
  /** The rest of a `FieldMask`. */
  readonly mask: Value = new Value(this);
  maskDepth = 0;

  /** The one pass. Returns whether the message may be sent. */
  pass(read: Read, root: unknown, bytes: Uint8Array, lacks: Bytes): boolean {
    this.rootName = String(root);
    this.fault = isBytes(bytes) ? "" : "it is not a Uint8Array";
    this.isReverse = false;
    if (this.findings.size > 0) this.findings.clear();
    if (this.fault) return false;
    this.bytes = bytes;
    this.end = bytes.length;
    this.lacks = lacks;
    this.pos = this.depth = this.unknowns = 0;
    read(this);
    this.bytes = NO_BYTES;
    return this.end >= 0 && this.findings.size === 0;
  }

  /** protobufjs gives full names a leading dot. */
  root(): string {
    const { rootName } = this;
    return rootName.startsWith(".") ? rootName.slice(1) : rootName;
  }

  /** The message is an agent's, and the peer is the platform. */
  reverse(): void {
    this.isReverse = true;
  }

  /** This use needs a word. `command` is the one that it goes with, if any. */
  need(word: KnownWord, use: string, command: string): void {
    if (this.lacks[word.index] === 0) return;
    this.find(word, this.fullName(use), command ? `${use} with ${command}` : use);
  }

  /** This message says afresh whether the peer has the word. */
  forget(word: KnownWord): void {
    this.kept.delete(word.name);
  }

  /** The registry names this use, but only for other commands. */
  uncovered(use: string, command: string): void {
    const where = command ? `with ${command}` : "outside the commands it lists";
    this.find(undefined, this.fullName(use), `${use} ${where}`);
  }

  fullName(use: string): string {
    const at = use.startsWith("count(") ? "count(".length : 0;
    return use.slice(0, at) + (this.type && `${this.type}.`) + use.slice(at);
  }

  /** The protos do not declare this. A message may hold millions of such. */
  unknown(member: string): void {
    if (this.unknowns++ >= 1000) return;
    this.find(undefined, `${this.type}.${member}`, `the unknown ${this.type}.${member}`);
  }

  unknownRoot(): void {
    const text = `the root ${this.rootName}, which is no sent message's full name and no gRPC path`;
    this.find(undefined, this.rootName, text);
  }

  unknownField(): void {
    this.unknown(`#${String(this.field)}`);
    this.skipAny();
  }

  unknownValue(field: string): void {
    this.unknown(`${field} = ${String(this.value.low)}`);
  }

  /** For a type that the list of an `Any` lacks. Its name may hold anything. */
  unknownType(field: string): void {
    const { url, bytes } = this;
    let from = url.stop;
    while (from > url.start && bytes[from - 1] !== SLASH) from--;
    const name = url.text(from, Math.min(url.stop, from + 200));
    this.unknown(`${field} is ${name.replace(/[^!-~]/g, "\ufffd") || "(no type)"}`);
  }

  /** Finds each bit of the value that is not in `mask`. */
  knownBits(field: string, mask: number, isWide: boolean): void {
    const { value } = this;
    if ((value.low & ~mask) === 0 && (!isWide || value.high === 0)) return;
    for (let bit = 0; bit < (isWide ? 64 : 32); bit++) {
      if (!value.hasBit(bit) || (bit < 32 && (mask >>> bit) & 1)) continue;
      this.unknown(`${field} & 0x${(2 ** bit).toString(16)}`);
    }
  }

  find(word: KnownWord | undefined, use: string, text: string): void {
    if (this.end >= 0) this.findings.set(`${word?.name ?? ""} ${use} ${text}`, { word, use, text });
  }

  fail(why: string): void {
    if (this.end >= 0) this.fault = `in ${this.type}, ${why}`;
    this.findings.clear();
    this.end = -1;
  }

  /** Agents of different ages would each keep another arm of a `oneof`. */
  arm(before: string, name: string): string {
    if (before !== "") this.fail(TWICE);
    return name;
  }

  /** Agents merge two copies of a field, each in its own way. */
  once(wasSeen: boolean): boolean {
    if (wasSeen) this.fail(TWICE);
    return true;
  }

  /** Adds a map's key, which is of `width` bits or else a string, to these. */
  distinct(before: Set<string> | undefined, width: number): Set<string> {
    const { key } = this;
    const keys = before ?? new Set<string>();
    const number = [key.low, width === 64 ? key.high : 0].join();
    const scalar = width === 1 ? String(key.isSet()) : number;
    const text = width === 0 ? key.text(key.start, key.stop) : scalar;
    if (keys.has(text)) this.fail("it repeats a key of a map");
    return keys.add(text);
  }

  /** Moves to this message's next field, if it has one. */
  next(): boolean {
    if (this.pos >= this.end) return false;
    const tag = this.varint();
    this.field = tag >>> 3;
    this.wire = tag & 7;
    if (this.field !== 0 && this.high === 0) return true;
    this.fail("a field number is out of range");
    return false;
  }

  /** Reads a field that holds a message, with that type's function. */
  message(read: Read): void {
    this.read(LENGTH);
    this.enter(read);
  }

  /** Reads the value as a message. */
  enter(read: Read): void {
    const { type, pos, end, depth } = this;
    if (this.open(this.value, this.valueDepth)) read(this);
    this.type = type;
    this.close(pos, end, depth);
  }

  /** Narrows to a value, in a message at `depth`. The root is at level 0. */
  open({ start, stop }: Value, depth: number): boolean {
    if (depth >= 100) this.fail("it is nested more than 100 levels deep");
    if (this.end < 0) return false;
    this.pos = start;
    this.end = stop;
    this.depth = depth + 1;
    return true;
  }

  close(pos: number, end: number, depth: number): void {
    this.pos = pos;
    this.depth = depth;
    if (this.end >= 0) this.end = end;
  }

  /** Takes a first look at this message, and goes back to its start. */
  peek(read: Read): void {
    const { pos } = this;
    read(this);
    this.pos = pos;
  }

  /** A group has no length, so this finds its end to make it the value. */
  group(name: string): void {
    const { type, value } = this;
    this.expect(GROUP);
    value.start = this.pos;
    this.type = name;
    value.stop = this.skipGroup();
    this.type = type;
    this.valueDepth = this.depth;
  }

  /** Reads a map's entry into `key` and `value`. An absent one is its zero. */
  entry(field: string, keyWire: number, wire: number): void {
    this.read(LENGTH);
    if (this.end < 0) return;
    this.pair(this.key, keyWire, wire, field);
    if (this.end < 0) this.blame(`${this.type}.${field}`);
  }

  /** Reads the value as an `Any`, whose payload then is the value. */
  any(): void {
    if (this.end < 0) return;
    this.pair(this.url, LENGTH, LENGTH, "");
    if (this.end < 0) this.blame("google.protobuf.Any");
  }

  /** A fault that was just found is in this part of the message. */
  blame(part: string): void {
    this.fault = this.fault.replace(/^in [^,]*/, `in ${part}`);
  }

  /** Reads the value's fields 1 and 2. `map` is the map's name, or "" for an `Any`, which may have more. */
  pair(first: Value, firstWire: number, wire: number, map: string): void {
    const { pos, end, depth, value } = this;
    this.open(value, this.valueDepth);
    first.toZero();
    value.toZero();
    let seen = 0;
    while (this.next()) {
      const { field } = this;
      if (field > 2 && map) this.unknown(`${map}.#${String(field)}`);
      if (field <= 2 && seen & field) this.fail(TWICE);
      if (field <= 2) seen |= field;
      if (field === 1) this.read(firstWire, first);
      else if (field === 2 && wire !== EITHER) this.read(wire);
      else this.skipAny();
    }
    this.valueDepth = this.depth;
    this.close(pos, end, depth);
  }

  /** Whether the `Any` holds this type: the name after its URL's last slash. */
  holds(name: string): boolean {
    const { url } = this;
    const at = url.stop - name.length;
    const isWhole = at > url.start ? this.bytes[at - 1] === SLASH : at === url.start;
    return isWhole && url.hasAt(name, at);
  }

  /** Starts on the value as a `FieldMask`. */
  paths(): void {
    this.mask.start = this.value.start;
    this.mask.stop = this.value.stop;
    this.maskDepth = this.valueDepth;
  }

  /** Makes the mask's next path the value, if it has one. */
  path(): boolean {
    const { type, pos, end, depth, mask } = this;
    let isFound = false;
    if (this.open(mask, this.maskDepth)) this.type = "google.protobuf.FieldMask";
    while (!isFound && this.next()) {
      isFound = this.field === 1;
      if (isFound) this.read(LENGTH);
      else this.skipAny();
    }
    mask.start = this.pos;
    this.type = type;
    this.close(pos, end, depth);
    return isFound && this.end >= 0;
  }

  /** A `Struct` has its entries where a mask has its paths. Makes the next one's key the key. */
  structKey(): boolean {
    if (this.end < 0) return false;
    const isFound = this.path();
    if (isFound) this.pair(this.key, LENGTH, LENGTH, "");
    if (this.end < 0) this.blame("google.protobuf.Struct");
    return isFound && this.end >= 0;
  }

  /** Makes what a wrapper holds the value: its last field 1, or else zero. */
  wrapped(name: string, wire: number): void {
    const { type, pos, end, depth, value } = this;
    if (this.open(value, this.valueDepth)) this.type = name;
    value.toZero();
    while (this.next()) {
      if (this.field === 1) this.read(wire);
      else this.skipAny();
    }
    this.type = type;
    this.close(pos, end, depth);
  }

  /** Starts on a list of numbers, which may be packed or be one number. */
  list(wire: number): void {
    if (this.wire !== LENGTH) this.expect(wire);
    this.listEnd = this.wire === LENGTH ? this.length() : this.pos + 1;
  }

  /** Makes the list's next number the value, if it has one. */
  item(wire: number): boolean {
    if (this.pos >= this.listEnd || this.end < 0) return false;
    this.number(wire, this.value);
    if (this.pos > this.listEnd && this.wire === LENGTH) this.fail(CUT_SHORT);
    return true;
  }

  skipList(wire: number): void {
    this.list(wire);
    while (this.item(wire));
  }

  /** Reads a field's value. */
  read(wire: number, into: Value = this.value): void {
    this.expect(wire);
    if (wire !== LENGTH) {
      this.number(wire, into);
      return;
    }
    into.stop = this.length();
    into.start = this.pos;
    this.pos = into.stop;
    this.valueDepth = this.depth;
  }

  number(wire: number, into: Value): void {
    into.low = wire === VARINT ? this.varint() : this.fixed();
    into.high = wire === VARINT ? this.high : wire === FIXED64 ? this.fixed() : 0;
  }

  /** Passes over a value that no word is about. */
  skip(wire: number): void {
    this.expect(wire);
    if (wire === VARINT) this.varint();
    else if (wire === LENGTH) this.pos = this.length();
    else this.pos += wire === FIXED32 ? 4 : 8;
    if (this.pos > this.end) this.fail(CUT_SHORT);
  }

  /** Passes over a value of any wire type, which must still be well formed. */
  skipAny(): void {
    const { wire } = this;
    if (wire === GROUP_END) this.fail("a group ends that is not open");
    else if (wire > FIXED32) this.fail("a tag has an invalid wire type");
    else if (wire === GROUP) this.skipGroup();
    else this.skip(wire);
  }

  /** Returns where the group's fields end. */
  skipGroup(): number {
    const { field } = this;
    if (++this.depth > 100) this.fail("it is nested more than 100 levels deep");
    for (let stop = this.pos; this.next(); stop = this.pos) {
      if (this.wire === GROUP_END && this.field === field) {
        this.depth--;
        return stop;
      }
      this.skipAny();
    }
    this.fail(CUT_SHORT);
    return this.pos;
  }

  expect(wire: number): void {
    if (this.wire !== wire) this.fail("a field has the wrong wire type");
  }

  /** Reads a length, and returns where that many bytes end. */
  length(): number {
    const size = this.varint();
    const fits = size >= 0 && this.high === 0 && size <= this.end - this.pos;
    if (!fits) this.fail(CUT_SHORT);
    return fits ? this.pos + size : this.pos;
  }

  /** Returns four bytes as a number. */
  fixed(): number {
    let number = 0;
    if (this.pos + 4 > this.end) this.fail(CUT_SHORT);
    for (let shift = 0; shift < 32; shift += 8) {
      number |= (this.bytes[this.pos++] ?? 0) << shift;
    }
    return number;
  }

  /** Returns a varint's lower half. Most varints are one byte. */
  varint(): number {
    this.high = 0;
    const first = this.pos < this.end ? (this.bytes[this.pos] ?? 0) : 128;
    if (first >= 128) return this.longVarint();
    this.pos++;
    return first;
  }

  longVarint(): number {
    let low = 0;
    for (let shift = 0; this.pos < this.end; shift += 7) {
      const byte = this.bytes[this.pos++] ?? 0;
      if (shift === 63 && byte > 1) this.fail("a varint overflows");
      if (shift < 32) low |= (byte & 127) << shift;
      if (shift === 28) this.high = (byte & 127) >> 4;
      if (shift > 28) this.high |= (byte & 127) << (shift - 32);
      if (byte < 128) return low;
    }
    this.fail(CUT_SHORT);
    return 0;
  }
}

export const SLASH = 47;

/** A pass never calls out, so one reader serves every peer. */
export const reader: Reader = new Reader();
