// From a file's bytes to its text, a piece at a time.
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { requireText } from "../../base/text.js";

export const MAX_RECORD = 1024 * 1024;

/** Reads until `isEnough`, and returns what it read along with the whole stream. */
export async function peek<T>(
  source: AsyncIterable<T>,
  isEnough: (read: T[]) => boolean,
): Promise<[T[], AsyncIterable<T>]> {
  const iterator = source[Symbol.asyncIterator]();
  const read: T[] = [];
  while (!isEnough(read)) {
    const { done, value } = await iterator.next();
    if (done) break;
    read.push(value);
  }
  async function* whole(): AsyncGenerator<T> {
    yield* read;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [read, whole()];
}

type Bytes = AsyncIterable<Uint8Array>;

async function firstBytes(source: Bytes): Promise<[Buffer, Bytes]> {
  const [read, whole] = await peek(source, (chunks) => Buffer.concat(chunks).length >= 8);
  return [Buffer.concat(read), whole];
}

/** Unzips and decodes. Line ends become LF, and a byte-order mark goes. */
export async function* textOf(source: Bytes, file: string): AsyncGenerator<string> {
  let [start, bytes] = await firstBytes(source);
  if (start[0] === 0x1f && start[1] === 0x8b) {
    // An error reaches the reader through the last stream.
    const unzipped = pipeline(Readable.from(bytes), createGunzip({ chunkSize: 1 << 16 }), () => {});
    [start, bytes] = await firstBytes(unzipped);
  }
  const decoder = new TextDecoder(getBOMEncoding(start) ?? "utf-8");
  requireText(decoder.decode(start.subarray(0, 8)), file);
  let endedInReturn = false;
  for await (const chunk of bytes) {
    let text = decoder.decode(chunk, { stream: true });
    if (text === "") continue;
    if (endedInReturn && text[0] === "\n") text = text.slice(1);
    endedInReturn = text.endsWith("\r");
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
  // A character that is cut short shows as U+FFFD.
  yield decoder.decode();
}
