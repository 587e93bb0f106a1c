// Small Node processes that run adapters for capword.
//
// To start a process, Node copies its own and waits for the copy to become the other program. That
// takes longer the more memory it has, and it does one at a time. Spawners hold no contract, and
// work side by side.
import { spawn } from "node:child_process";
import { InputError } from "../base/problems.js";
import type { Exchange, Launch } from "./adapter.js";

/** What every adapter of one run is started with. */
export type LaunchDefaults = Pick<Launch, "cwd" | "env" | "timeout">;

/** A spawner is sent the setting first, and then orders. It answers each order with an outcome. */
export interface Order {
  id: number;
  command: string;
  line?: string;
}

export interface Outcome {
  id: number;
  result: Exchange;
}

export interface Spawner {
  /** How many exchanges are under way. */
  load(): number;
  exchange(command: string, line?: string): Promise<Exchange>;
  /** Resolves once it has ended its adapters, and itself. Exchanges that were under way reject. */
  close(): Promise<void>;
}

/** `script` is the bundle of `spawner-main.ts`. */
export function startSpawner(script: string, setting: LaunchDefaults): Spawner {
  // These are meant for capword or for the adapter, and would only make a spawner larger.
  const { NODE_OPTIONS: _options, NODE_EXTRA_CA_CERTS: _certificates, ...env } = setting.env;
  const child = spawn(process.execPath, [script], {
    env,
    // A signal to capword's process group must leave it time to end its adapters.
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
  });
  const open = new Map<number, { resolve(result: Exchange): void; reject(error: Error): void }>();
  let nextId = 0;
  let failure: InputError | undefined;

  const ended = new Promise<void>((resolve) => {
    const end = (how: string): void => {
      failure ??= new InputError(`The process that starts adapters for verify ${how}.`);
      for (const { reject } of open.values()) reject(failure);
      open.clear();
      resolve();
    };
    child.on("error", ({ code }: NodeJS.ErrnoException) => end(`did not start (${code})`));
    child.on("exit", (code, signal) =>
      end(signal ? `was killed by ${signal}` : `exited early, with code ${code}`),
    );
  });
  child.on("message", ({ id, result }: Outcome) => {
    open.get(id)?.resolve(result);
    open.delete(id);
  });
  // A message that cannot be sent means that it has ended, which `ended` reports.
  const send = (message: LaunchDefaults | Order): void => {
    if (child.connected) child.send(message, () => {});
  };

  send(setting);
  return {
    load: () => open.size,
    exchange: (command, line) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        open.set(++nextId, { resolve, reject });
        send({ id: nextId, command, line });
      }),
    close() {
      if (child.connected) child.disconnect();
      return ended;
    },
  };
}
