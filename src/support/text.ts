// Bytes to text, and back.

/** The encoding that these first bytes show. UTF-16 is known by its mark, or by its zero bytes. */
export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** Text as editors save it, without a byte-order mark and with LF line ends. */
export function decodeText(bytes: Buffer): string {
  return decodeExactly(bytes)
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n");
}

/** The text with its mark and its line ends, so that `encodeLike` gives the same bytes back. */
export function decodeExactly(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  return encoding === "utf-8"
    ? bytes.toString()
    : new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
}

export function encodeLike(original: Buffer, text: string): Buffer {
  const encoding = encodingOf(original);
  const bytes = Buffer.from(text, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}
