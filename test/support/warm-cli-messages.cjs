const { readSync } = require("node:fs");

/** Waits for one line of JSON, or gives undefined once the other end has gone. */
exports.readMessage = (pipe) => {
  const chunks = [];
  while (chunks.at(-1)?.at(-1) !== 10) {
    const chunk = Buffer.allocUnsafe(65536);
    const length = readSync(pipe, chunk);
    if (length === 0) return undefined;
    chunks.push(chunk.subarray(0, length));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
};
