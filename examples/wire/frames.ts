// Messages on a pipe, each after its length as a varint.
import protobuf from "protobufjs";

export function frame(message: Uint8Array): Uint8Array {
  return protobuf.Writer.create().bytes(message).finish();
}

/** A pipe keeps no boundaries: a chunk may hold part of a frame, or several. */
export async function* readFrames(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let pending: Uint8Array = new Uint8Array();
  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    for (let body = firstBody(pending); body; body = firstBody(pending)) {
      yield pending.subarray(body.start, body.end);
      pending = pending.subarray(body.end);
    }
  }
  if (pending.length > 0) throw new Error("The pipe closed in the middle of a frame.");
}

function firstBody(bytes: Uint8Array) {
  const start = bytes.findIndex((byte) => byte < 0x80) + 1;
  if (start === 0) return undefined;
  const end = start + protobuf.Reader.create(bytes).uint32();
  return end <= bytes.length ? { start, end } : undefined;
}
