// Bytes to text, and back. A byte-order mark names the encoding, and with none it is UTF-8.
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "./problems.js";

/** Text as editors save it, without a byte-order mark and with LF line ends. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const text = legacyHookDecode(bytes);
  requireText(text, file);
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Read as UTF-8, UTF-16 has a zero beside each letter, and a search of it would find nothing. */
export function requireText(start: string, file: string): void {
  if (!start.slice(0, 2).includes("\0")) return;
  const message =
    "This file has a zero byte at its start, as UTF-16 with no byte-order mark does. Save it as UTF-8.";
  throw new InputError([{ file, line: 1, message }]);
}

/** The text with its mark and its line ends, so that `encodeLike` gives the same bytes back. */
export function decodeExactly(bytes: Buffer): string {
  return (getBOMEncoding(bytes) ? "\ufeff" : "") + legacyHookDecode(bytes);
}

export function encodeLike(original: Buffer, text: string): Buffer {
  const encoding = getBOMEncoding(original) ?? "utf-8";
  const bytes = Buffer.from(text, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}
