import { spawn } from "node:child_process";
import { frame, readFrames } from "../wire/frames.js";

export interface Program {
  file: string;
  args: string[];
}

export interface Pipe<Outgoing extends Uint8Array = Uint8Array> {
  write(message: Outgoing): void;
  read(): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** Starts an agent. Its standard input and output stand in for the network. */
export function openPipe({ file, args }: Program): Pipe {
  const child = spawn(file, args, { stdio: ["pipe", "pipe", "inherit"] });
  const frames = readFrames(child.stdout);
  const closed = new Promise((resolve) => child.on("close", resolve));
  child.on("error", (error) => child.stdout.destroy(error));
  // An agent that has gone is reported by the next read.
  child.stdin.on("error", () => {});

  return {
    write: (message) => child.stdin.write(frame(message)),
    async read() {
      const next = await frames.next();
      if (next.done) throw new Error(`${file} exited without answering.`);
      return next.value;
    },
    async close() {
      child.stdin.end();
      await closed;
    },
  };
}
