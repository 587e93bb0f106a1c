const NAMED: Record<string, string> = {
  a: "\u0007",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** The bytes that the inside of a protobuf string literal stands for. */
export function unescapeBytes(text: string): Buffer {
  const parts = text.matchAll(
    /\\([0-7]{1,3})|\\[xX]([\da-fA-F]{1,2})|\\u([\da-fA-F]{4})|\\U(00(?:10|0[\da-fA-F])[\da-fA-F]{4})|\\(.)|[^\\]+/gs,
  );
  return Buffer.concat(
    [...parts].map(([plain, octal, hex, short, long, single]) => {
      if (octal ?? hex) return Buffer.of(Number.parseInt(octal ?? hex ?? "", octal ? 8 : 16));
      if (short ?? long)
        return Buffer.from(String.fromCodePoint(Number.parseInt(short ?? long ?? "", 16)));
      return Buffer.from(single === undefined ? plain : (NAMED[single] ?? single));
    }),
  );
}

/** A default as the contract holds it: a string's text, or a character for each byte. */
export function defaultText(type: string, bytes: Buffer): string {
  return bytes.toString(type === "bytes" ? "latin1" : "utf8");
}
