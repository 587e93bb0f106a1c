// `capword drift` on a million agents, beside a program that only parses the lines, and its
// page for as many different announcements as it takes.
import { appendFileSync, cpSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { interleaved, median, medianRatio, printTable } from "./measure.js";
import { NODE, peak, timed, times } from "./process.js";
import { CAPWORD, generate, scratch } from "./scratch.js";

const PARSE_ONLY = `
  const input = require("node:fs").createReadStream("fleet.jsonl");
  require("node:readline").createInterface({ input }).on("line", (line) => JSON.parse(line));`;

const WORDS = ["proxmox.lxc", "proxmox.lxc.reinstall", "proxmox.lxc.hardware"];

const folder = scratch({});
for (const name of ["capabilities.yaml", "proto"])
  cpSync(name, join(folder, name), { recursive: true });
generate(folder);
for (let block = 0; block < 100; block++) {
  const lines = Array.from({ length: 10_000 }, (_, index) => {
    const n = block * 10_000 + index;
    const id = `${(Math.imul(n, 2654435761) >>> 0).toString(16).padStart(8, "0")}-7c1e-4b6a-9f3d-${String(n).padStart(12, "0")}`;
    const seen = new Date(Date.now() - (n % 40) * 86_400_000 - n).toISOString();
    return `${JSON.stringify({ id, version: `1.${3 + (n % 4)}.${n % 7}`, words: WORDS.slice(0, n % 4), seen })}\n`;
  });
  appendFileSync(join(folder, "fleet.jsonl"), lines.join(""));
}

const [ours = [], floor = []] = interleaved(9, [
  () => timed(folder, [NODE, CAPWORD, "drift", "fleet.jsonl"]),
  () => timed(folder, [NODE, "-e", PARSE_ONLY]),
]);
const seconds = (runs: typeof ours): string => `${(median(times(runs)) / 1000).toFixed(2)} s`;
printTable(
  "Drift: one million agents in JSON Lines, median of 9 rounds",
  ["capword drift", "readline and JSON.parse", "capword's time over that", "capword's peak memory"],
  [
    [
      seconds(ours),
      seconds(floor),
      `${medianRatio(times(ours), times(floor)).toFixed(2)}×`,
      peak(ours),
    ],
  ],
);

// Each agent has a version and a word of its own, which is the most that a page could have to show.
const varied = Array.from({ length: 49_000 }, (_, n) =>
  JSON.stringify({ id: `agent-${n}`, version: `1.${n}.0`, words: [...WORDS, `patch.${n}`] }),
);
writeFileSync(join(folder, "varied.jsonl"), varied.join("\n"));
const toFile = ["sh", "-c", '"$@" > drift.html', "sh"];
const pages = Array.from({ length: 3 }, () =>
  timed(folder, [...toFile, NODE, CAPWORD, "drift", "varied.jsonl", "--format", "html"], 1),
);
printTable(
  "Drift: --format html on 49,000 different announcements, median of 3 rounds",
  ["Time", "Peak memory", "The page"],
  [
    [
      seconds(pages),
      peak(pages),
      `${Math.round(statSync(join(folder, "drift.html")).size / 1024)} KB`,
    ],
  ],
);
