/** Bytes, typed so that an index needs its check under every setting. */
export type Bytes = ArrayLike<number | undefined>;

export const NO_BYTES: Bytes = new Uint8Array(0);

/** A field's value: a number of two halves, or a stretch of the message. */
export class Value {
  low = 0;
  high = 0;
  start = 0;
  stop = 0;
  /** How far a glob has matched. */
  matched = 0;
  readonly source: { bytes: Bytes };

  constructor(source: { bytes: Bytes }) {
    this.source = source;
  }

  /** Makes it the zero of every type. */
  toZero(): void {
    this.low = this.high = this.start = this.stop = 0;
  }

  isSet(): boolean {
    return (this.low | this.high) !== 0;
  }

  hasBytes(): boolean {
    return this.start < this.stop;
  }

  /** For an enum, whose numbers agents cut to 32 bits. */
  isOutside(first: number, last: number): boolean {
    return this.low < first || this.low > last;
  }

  int32(): number {
    return this.low;
  }

  uint32(): number {
    return this.low >>> 0;
  }

  /** Past 2^53 it is rounded, which keeps its order with any smaller bound. */
  int64(): number {
    return this.high * 2 ** 32 + (this.low >>> 0);
  }

  /** Past 2^53 it is rounded, which keeps its order with any smaller bound. */
  uint64(): number {
    return (this.high >>> 0) * 2 ** 32 + (this.low >>> 0);
  }

  /** For a bound that no JavaScript number can hold. */
  exact(isSigned: boolean): bigint {
    const high = BigInt(isSigned ? this.high : this.high >>> 0);
    return (high << BigInt(32)) + BigInt(this.low >>> 0);
  }

  /** Turns a `sint32` or a `sint64` into the number that it stands for. */
  unzigzag(isWide: boolean): void {
    const high = isWide ? this.high : 0;
    const sign = -(this.low & 1);
    this.low = ((this.low >>> 1) | (high << 31)) ^ sign;
    this.high = (high >>> 1) ^ sign;
  }

  hasBit(bit: number): boolean {
    return (((bit < 32 ? this.low : this.high) >>> (bit % 32)) & 1) === 1;
  }

  /** It is -1 past the end. */
  byte(index: number): number {
    const at = this.start + index;
    return at < this.stop ? (this.source.bytes[at] ?? 0) : -1;
  }

  /** Here and below, a text has one character for each byte of its UTF-8. */
  hasAt(text: string, at: number): boolean {
    if (at + text.length > this.stop) return false;
    const { bytes } = this.source;
    for (let index = text.length - 1; index >= 0; index--) {
      if (bytes[at + index] !== text.charCodeAt(index)) return false;
    }
    return true;
  }

  is(text: string): boolean {
    const { start, stop } = this;
    return stop - start === text.length && this.hasAt(text, start);
  }

  /** The start of a glob. Each further part goes on from the last. */
  begins(text: string): boolean {
    this.matched = this.start + text.length;
    return this.hasAt(text, this.start);
  }

  thenHas(text: string): boolean {
    const { bytes } = this.source;
    const first = text.charCodeAt(0);
    const last = this.stop - text.length;
    for (let at = this.matched; at <= last; at++) {
      if (bytes[at] !== first || !this.hasAt(text, at)) continue;
      this.matched = at + text.length;
      return true;
    }
    return false;
  }

  thenEndsWith(text: string): boolean {
    const at = this.stop - text.length;
    return at >= this.matched && this.hasAt(text, at);
  }

  /** Drops a path's first step, if that is this name. 46 is a dot. */
  takeStep(name: string): boolean {
    const after = this.byte(name.length);
    if ((after !== -1 && after !== 46) || !this.hasAt(name, this.start)) return false;
    this.skipStep();
    return true;
  }

  /** A step that opens with a backtick, which is 96, may hold dots. */
  skipStep(): void {
    const end = this.byte(0) === 96 ? "`." : ".";
    this.start += end.length - 1;
    while (this.start < this.stop && !this.hasAt(end, this.start)) this.start++;
    this.start = Math.min(this.start + end.length, this.stop);
  }

  /** Some of its bytes, as such a text. */
  text(from: number, to: number): string {
    let text = "";
    for (let at = from; at < to; at++) {
      text += String.fromCharCode(this.source.bytes[at] ?? 0);
    }
    return text;
  }
}
