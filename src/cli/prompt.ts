import { createInterface } from "node:readline";
import type { Ask } from "../base/ask.js";
import { InputError } from "../base/problems.js";

/** Runs `use` with a way to ask questions, where a person is there to answer. */
export async function withPrompt<T>(use: (ask: Ask | undefined) => Promise<T>): Promise<T> {
  if (!process.stdin.isTTY) return use(undefined);
  const readline = createInterface({ input: process.stdin, output: process.stderr });
  // Lines that are pasted before their question are kept for it.
  const lines = readline[Symbol.asyncIterator]();
  try {
    return await use(async (question) => {
      process.stderr.write(`${question}\n`);
      readline.prompt();
      const { done, value } = await lines.next();
      if (done) throw new InputError("Cancelled. Nothing was written.");
      return value;
    });
  } finally {
    readline.close();
  }
}
