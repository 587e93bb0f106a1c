// Runs the built command line in one lasting process, since starting Node and compiling the bundle
// is most of a small run. Named pipes carry the requests, so that tests can wait without `await`.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readMessage } from "./warm-cli-messages.cjs";

const SERVER = fileURLToPath(new URL("warm-cli-server.cjs", import.meta.url));

export const canRunWarm = process.platform !== "win32" && !process.env.CAPWORD_COLD;

function connect(bin) {
  const pipes = mkdtempSync(join(process.env.CAPWORD_SCRATCH, "pipes-"));
  const [requests, replies] = ["requests", "replies"].map((name) => join(pipes, name));
  execFileSync("mkfifo", [requests, replies]);
  // It ends when this process does, as that closes the requests.
  spawn(process.execPath, [SERVER, bin, requests, replies], {
    stdio: ["ignore", "ignore", "inherit"],
  }).unref();
  return { requests: openSync(requests, "w"), replies: openSync(replies, "r") };
}

let server: ReturnType<typeof connect> | undefined;

/** Gives what a process would: `{ code, out, err }`. */
export function runWarm(bin, args, { cwd, env, input = "" }) {
  server ??= connect(bin);
  writeFileSync(server.requests, `${JSON.stringify({ args, cwd, env, input })}\n`);
  const reply = readMessage(server.replies);
  if (reply !== undefined) return reply;
  server = undefined;
  throw new Error(`capword ${args.join(" ")} crashed. Its error is above.`);
}
