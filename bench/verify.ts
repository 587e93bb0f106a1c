// A thousand probes through a reusable Node adapter, beside the same adapter as a plain one.
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { interleaved, median, medianRatio, printTable } from "./measure.js";
import { NODE, type Run, timed, times } from "./process.js";
import { CAPWORD, scratch } from "./scratch.js";

const PROBES = 1000;
const ROUNDS = 3;

/** It loads nothing and only echoes. A real adapter takes longer to start, and so gains more. */
const ADAPTER = `
  const hello = () => console.log("capword hello 1.0.0 fast");
  if (process.argv[2] === "reusable") console.log("capword reusable");
  hello();
  require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    if (line === "capword reset") return hello();
    const hex = line.split(" ")[1];
    const length = (hex.length / 2).toString(16).padStart(2, "0");
    console.log("capword reply 0a" + length + hex + "12060a046574683012060a0465746831");
  });`;

const fields = (count: number, first: number, declare: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${declare(index)} = ${first + index};`).join("\n");

const folder = scratch({
  "adapter.cjs": ADAPTER,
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

function verify(kind: "plain" | "reusable"): string[] {
  const adapter = `${NODE} adapter.cjs ${kind}`;
  return [CAPWORD, "verify", "--run", adapter, "--baseline", adapter, "--probes", `${PROBES}`];
}

const json = execFileSync(NODE, [...verify("reusable"), "--format", "json"], {
  cwd: folder,
  encoding: "utf8",
});
const { ran } = JSON.parse(json).baseline.probes;
if (ran !== PROBES) throw new Error(`${ran} probes ran, and not ${PROBES}.`);

const [plain = [], reusable = []] = interleaved(ROUNDS, [
  () => timed(folder, [NODE, ...verify("plain")]),
  () => timed(folder, [NODE, ...verify("reusable")]),
]);
const jobs = Math.min(availableParallelism(), 8);
const seconds = (runs: Run[]): string => `${(median(times(runs)) / 1000).toFixed(2)} s`;
printTable(
  `Verify: ${PROBES} probes to each of two builds, ${jobs} at a time, median of ${ROUNDS} rounds`,
  ["Plain adapter", "Reusable adapter", "Speed-up"],
  [
    [
      seconds(plain),
      seconds(reusable),
      `${medianRatio(times(plain), times(reusable)).toFixed(1)}×`,
    ],
  ],
);
