// The program of a spawner: see spawners.ts. It lives as long as its channel to capword, so it also
// ends its adapters where capword is killed outright.
import { exchange, type Launch } from "./adapter.js";
import type { LaunchDefaults, Order, Outcome } from "./spawners.js";

const running: Launch["running"] = new Set();

process.once("message", (setting: LaunchDefaults) => {
  process.on("message", async ({ id, command, line }: Order) => {
    if (!process.connected) return;
    const outcome: Outcome = { id, result: await exchange({ ...setting, command, running }, line) };
    if (process.connected) process.send?.(outcome, () => {});
  });
});

process.on("disconnect", () => {
  for (const each of running) each.stop();
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])
  process.on(signal, () => process.connected && process.disconnect());
process.on("exit", () => {
  for (const each of running) each.kill();
});
