import { visible } from "../base/phrases.js";
import { systemCause } from "../base/system-errors.js";

/** Prints a result and exits, but only once a pipe has taken all of it. */
export function finish(text: string, ok = true): void {
  process.exitCode = ok ? 0 : 1;
  // Exiting outright spares the time that Node would take to free its heap.
  process.stdout.write(text, (error) => error ?? process.exit());
}

export function fail(message: string): void {
  process.exitCode = 2;
  process.stderr.write(`${visible(message)}\n`);
}

/** A reader such as `head` may leave early, which changes nothing about the result. */
export function tolerateClosedPipes(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") fail(`Cannot write the output: ${systemCause(error)}.`);
  });
}
