const NAMED: Record<string, string> = {
  a: "\u0007",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** `\u` escapes in a row are one part, since two may be the halves of a character: \ud83d\ude00. */
const PART =
  /\\([0-7]{1,3})|\\[xX]([\da-fA-F]{1,2})|((?:\\u[\da-fA-F]{4})+)|\\U(00(?:10|0[\da-fA-F])[\da-fA-F]{4})|\\(.)|[^\\]+/gs;

function character(hex: string): string {
  return String.fromCodePoint(Number.parseInt(hex, 16));
}

/** The bytes that the inside of a protobuf string literal stands for. */
export function unescapeBytes(text: string): Buffer {
  return Buffer.concat(
    [...text.matchAll(PART)].map(([plain, octal, hex, shorts, long, single]) => {
      if (octal) return Buffer.of(Number.parseInt(octal, 8));
      if (hex) return Buffer.of(Number.parseInt(hex, 16));
      if (shorts) return Buffer.from(shorts.split("\\u").slice(1).map(character).join(""));
      if (long) return Buffer.from(character(long));
      return Buffer.from(single === undefined ? plain : (NAMED[single] ?? single));
    }),
  );
}

/** A default as the contract holds it: a string's text, or a character for each byte. */
export function defaultText(type: string, bytes: Buffer): string {
  return bytes.toString(type === "bytes" ? "latin1" : "utf8");
}
