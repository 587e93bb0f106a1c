// From a file's bytes to its text, a piece at a time.
import { pipeline, Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { createGunzip } from "node:zlib";
import { encodingOf } from "../../support/text.js";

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

async function firstBytes(source: AsyncIterable<Buffer>): Promise<[Buffer, AsyncIterable<Buffer>]> {
  const [read, whole] = await peek(source, (chunks) => Buffer.concat(chunks).length >= 4);
  return [Buffer.concat(read), whole];
}

/** Unzips and decodes. Line ends become LF, and a byte-order mark goes. */
export async function* textOf(source: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let [start, bytes] = await firstBytes(source);
  if (start[0] === 0x1f && start[1] === 0x8b) {
    // An error reaches the reader through the last stream.
    const unzipped = pipeline(Readable.from(bytes), createGunzip({ chunkSize: 1 << 16 }), () => {});
    [start, bytes] = await firstBytes(unzipped);
  }
  const encoding = encodingOf(start);
  const [utf8, utf16] = [new StringDecoder(), new TextDecoder(encoding)];
  let isFirst = true;
  let endedInReturn = false;
  for await (const chunk of bytes) {
    let text = encoding === "utf-8" ? utf8.write(chunk) : utf16.decode(chunk, { stream: true });
    if (text === "") continue;
    if ((isFirst && text[0] === "\ufeff") || (endedInReturn && text[0] === "\n"))
      text = text.slice(1);
    [isFirst, endedInReturn] = [false, text.endsWith("\r")];
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
}
