// The whole `capword check` process beside native `buf breaking`, both against main.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { interleaved, median, medianRatio, printTable } from "./measure.js";
import { NODE, peak, type Run, timed, times } from "./process.js";
import { protocolFiles } from "./protocol.js";
import { BUF, CAPWORD, generate, scratch, writeAll } from "./scratch.js";

const PROTO = "proto/fleet/v1/agent.proto";

function exampleFiles(extra: boolean): Record<string, string> {
  const [registry, proto] = [
    readFileSync("capabilities.yaml", "utf8"),
    readFileSync(PROTO, "utf8"),
  ];
  if (!extra) return { "capabilities.yaml": registry, [PROTO]: proto };
  const word =
    "  extra: { means: It does more., why: It did not., covers: [ProxmoxCommand.extra] }\n";
  return {
    "capabilities.yaml": registry
      .replace("words:\n", `$&${word}`)
      .replaceAll("announces: [", "$&extra, "),
    [PROTO]: proto.replace("reinstall = 13;", "$& string extra = 14;"),
  };
}

const SIZES: [name: string, files: (extra: boolean) => Record<string, string>, rounds: number][] = [
  ["the example", exampleFiles, 21],
  ["2,000 lines, 10 words", (extra) => protocolFiles(2000, 10, extra), 21],
  ["20,000 lines, 100 words", (extra) => protocolFiles(20_000, 100, extra), 11],
  ["200,000 lines, 1,000 words", (extra) => protocolFiles(200_000, 1000, extra), 5],
];

const rows = SIZES.flatMap(([name, files, rounds]) => {
  const cwd = scratch({ "buf.yaml": "version: v2\nmodules:\n  - path: proto\n" });
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], {
      cwd,
    });
  git("init", "-q", "-b", "main");
  return [false, true].map((extra) => {
    if (extra) git("switch", "-qc", "branch");
    generate(writeAll(cwd, files(extra)));
    git("add", "-A");
    git("commit", "-qm", "Change");
    const [ours = [], buf = []] = interleaved(rounds, [
      () => timed(cwd, [NODE, CAPWORD, "check", "--against", "main"]),
      () => timed(cwd, [BUF, "breaking", "--against", ".git#branch=main"]),
    ]);
    const cell = (runs: Run[]): string =>
      `${Math.round(median(times(runs))).toLocaleString("en-US")} ms, ${peak(runs)}`;
    return [
      name,
      extra ? "adds a word" : "unchanged",
      cell(ours),
      cell(buf),
      `${medianRatio(times(buf), times(ours)).toFixed(1)}×`,
    ];
  });
});
printTable(
  "The check: median time and peak memory of the whole process",
  ["Protocol", "Branch", "capword check", "buf breaking", "buf's time over capword's"],
  rows,
);
