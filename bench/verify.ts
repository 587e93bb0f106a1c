// A thousand probes through a Rust adapter, beside a program that only starts as many processes.
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { interleaved, median, medianRatio, printTable } from "./measure.js";
import { NODE, type Run, timed, times } from "./process.js";
import { CAPWORD, scratch } from "./scratch.js";

const PROBES = 1000;
const ROUNDS = 5;

/** It links nothing and does next to nothing, so that capword's own time shows. */
const ADAPTER = `fn main() {
    println!("capword hello 1.0.0 fast");
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let hex = line.split_once(' ').unwrap().1;
        println!("capword reply 0a{:02x}{hex}12060a046574683012060a0465746831", hex.len() / 2);
    }
}`;

const fields = (count: number, first: number, declare: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${declare(index)} = ${first + index};`).join("\n");

const folder = scratch({
  "adapter.rs": ADAPTER,
  "agent.proto": `syntax = "proto3";
    message Command {
      uint32 id = 1;
      ${fields(25, 2, (index) => `bool flag${index}`)}
      oneof action { ${fields(40, 100, (index) => `Empty command${index}`)} }
    }
    message Empty {}
    message Card { string name = 1; }
    message Reply { bytes echo = 1; repeated Card cards = 2; }`,
  "capabilities.yaml": `format: 1
protocol: { sends: [Command], receives: [Reply] }
words:
  fast:
    means: The agent hurries.
    why: An older one does not.
    covers: [{ use: Command.flag0, with: [command0] }]
    examples: [{ send: { id: 7, flag0: true, command0: {} }, expect: { cards: [{ name: eth0 }] } }]
`,
});
execFileSync("rustc", ["-O", "--edition", "2021", "adapter.rs"], { cwd: folder });

const verify = [CAPWORD, "verify", "--run", "./adapter", "--baseline", "./adapter"];
const json = execFileSync(NODE, [...verify, "--format", "json"], { cwd: folder, encoding: "utf8" });
const { ran } = JSON.parse(json).baseline.probes;
if (ran !== PROBES) throw new Error(`${ran} probes ran, and not ${PROBES}.`);

const jobs = Math.min(availableParallelism(), 8);
const START_ONLY = `
  let left = ${2 * PROBES};
  const next = () =>
    left-- > 0 && require("node:child_process").spawn("./adapter").on("close", next).stdin.end();
  for (let job = 0; job < ${jobs}; job++) next();`;

const [ours = [], floor = []] = interleaved(ROUNDS, [
  () => timed(folder, [NODE, ...verify]),
  () => timed(folder, [NODE, "-e", START_ONLY]),
]);
const seconds = (runs: Run[]): string => `${(median(times(runs)) / 1000).toFixed(2)} s`;
printTable(
  `Verify: ${PROBES} probes to each of two builds, ${jobs} at a time, median of ${ROUNDS} rounds`,
  ["capword verify", "Node, only starting the processes", "capword's time over that"],
  [[seconds(ours), seconds(floor), `${medianRatio(times(ours), times(floor)).toFixed(2)}×`]],
);
