// The whole `capword check` process against every release, beside one native `buf breaking`.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { interleaved, median, medianRatio, printTable } from "./measure.js";
import { NODE, peak, type Run, timed, times } from "./process.js";
import { protocolFiles } from "./protocol.js";
import { BUF, CAPWORD, scratch, writeAll } from "./scratch.js";

type Files = Record<string, string>;

const COUNTS = [20, 200, 400];
const ROUNDS = 7;
const WAYS = { tags: '"v*"', history: "{ branch: main, history: true }" };
const [REGISTRY, PROTO] = ["capabilities.yaml", "proto/group0.proto"];
const COMMANDS = 50;

const { generate }: typeof import("../src/api/index.js") = await import(
  new URL("index.js", pathToFileURL(CAPWORD)).href
);

/** Adds a flag to one of the commands, and a word for it. */
function withFlag(files: Files, index: number): Files {
  const type = `Command${index % COMMANDS}`;
  const field = `  bool flag${index} = ${7 + Math.floor(index / COMMANDS)};\n`;
  const word = `  bench.flag${index}:
    means: The agent honours flag ${index}.
    why: An older agent drops it, and answers as if it had not been asked.
    covers:
      - use: ${type}.flag${index}
        with: [Group0.command${index % COMMANDS}]
`;
  return {
    ...files,
    [PROTO]: `${files[PROTO]}`.replace(`message ${type} {\n`, `$&${field}`),
    [REGISTRY]: `${files[REGISTRY]}${word}`,
  };
}

/** The files of each commit, lock and outputs included. Each has one more word than the last. */
async function snapshots(count: number, released: string): Promise<Files[]> {
  const cwd = scratch({ "buf.yaml": "version: v2\nmodules:\n  - path: proto\n" });
  let files = protocolFiles(2000, 10, false);
  files[REGISTRY] = `released: ${released}\n${files[REGISTRY]}`;
  const all: Files[] = [];
  for (let index = 0; index < count; index++) {
    files = withFlag(files, index);
    const { ok, findings } = await generate({ cwd: writeAll(cwd, files), against: "none" });
    if (!ok) throw new Error(`Release ${index} is refused: ${findings[0]?.message}`);
    const paths = readdirSync(cwd, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    all.push(
      Object.fromEntries(paths.map((path) => [relative(cwd, path), readFileSync(path, "utf8")])),
    );
  }
  return all;
}

/** A repository with every snapshot but the last on main, and the last on the branch `change`. */
function repository(commits: Files[], tagged: boolean): string {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.map((files, index) => {
    const isRelease = index < commits.length - 1;
    return [
      `commit refs/heads/${isRelease ? "main" : "change"}\nmark :${index + 1}\n`,
      `committer bench <bench@example.com> ${1_700_000_000 + index * 86_400} +0000\n`,
      data("Add a flag"),
      index > 0 ? `from :${index}\n` : "",
      ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
      isRelease && tagged ? `reset refs/tags/v1.${index}.0\nfrom :${index + 1}\n` : "",
    ].join("");
  });
  const cwd = scratch({});
  execFileSync("git", ["init", "-q", "--bare", "-b", "main"], { cwd });
  execFileSync("git", ["fast-import", "--quiet"], { cwd, input: stream.join("") });
  // A host keeps its repositories packed, and a clone gets the host's deltas.
  execFileSync("git", ["repack", "-adfq"], { cwd });
  return cwd;
}

/** Each run gets a clone of its own, so nothing that an earlier run left there can help it. */
function freshClone(origin: string): string {
  const cwd = scratch({});
  execFileSync("git", ["clone", "-q", "--no-local", origin, "."], { cwd });
  execFileSync("git", ["switch", "-q", "change"], { cwd });
  return cwd;
}

const cell = (runs: Run[]): string =>
  `${Math.round(median(times(runs))).toLocaleString("en-US")} ms, ${peak(runs)}`;

const rows: (string | number)[][] = [];
for (const [way, released] of Object.entries(WAYS)) {
  const all = await snapshots(Math.max(...COUNTS) + 1, released);
  for (const count of COUNTS) {
    const origin = repository(all.slice(0, count + 1), way === "tags");
    const [ours = [], buf = []] = interleaved(ROUNDS, [
      () => timed(freshClone(origin), [NODE, CAPWORD, "check"]),
      () => timed(freshClone(origin), [BUF, "breaking", "--against", ".git#branch=main"]),
    ]);
    const ratio = medianRatio(times(ours), times(buf));
    rows.push([way, count, cell(ours), cell(buf), `${ratio.toFixed(1)}×`]);
  }
}
printTable(
  "Many releases: median time and peak memory of the whole process, in a fresh clone",
  ["Released by", "Releases", "capword check", "one buf breaking", "capword's time over buf's"],
  rows,
);
