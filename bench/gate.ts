// The generated TypeScript gate: its size, and its speed beside protobufjs's decode of the same bytes.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync, transformSync } from "esbuild";
import protobuf from "protobufjs";
import type { Peer } from "../generated/gate.js";
import { PROTO, ROOT, registryWith, SHAPES } from "./gate-shapes.js";
import { interleaved, median, medianRatio, printTable } from "./measure.js";
import { protocolFiles } from "./protocol.js";
import { generate, scratch } from "./scratch.js";

function generated(files: Record<string, string>): string {
  const folder = scratch(files);
  generate(folder);
  return join(folder, "generated");
}

/** A peer that lacks only the later words, and one that has none. */
async function peersOf(extraWords: number): Promise<[Peer, Peer]> {
  const files = { "capabilities.yaml": registryWith(extraWords), "proto/agent.proto": PROTO };
  const resolveDir = generated(files);
  const outfile = join(resolveDir, "gate.mjs");
  const contents = 'export { createPeer } from "./gate"; export { WORDS } from "./capabilities";';
  buildSync({ stdin: { contents, resolveDir }, bundle: true, format: "esm", outfile });
  const { createPeer, WORDS } = await import(pathToFileURL(outfile).href);
  const earlier = WORDS.filter((word: string) => !word.startsWith("later"));
  return [
    createPeer({ version: "1.5.0", words: earlier }),
    createPeer({ version: "1.0.0", words: [] }),
  ];
}

/** Nanoseconds for each call, over about 250 KB. */
function timer(bytes: Uint8Array, call: (bytes: Uint8Array) => unknown): () => number {
  const count = Math.ceil(250_000 / bytes.length);
  return () => {
    const start = process.hrtime.bigint();
    for (let i = 0; i < count; i++) call(bytes);
    return Number(process.hrtime.bigint() - start) / count;
  };
}

const shown = (number: number): string => Math.round(number).toLocaleString("en-US");

const type = protobuf.parse(PROTO).root.lookupType(ROOT);
const [few, bare] = await peersOf(10);
const [many] = await peersOf(1010);

printTable(
  "The gate: nanoseconds, and protobufjs's time over the gate's, median of 41 rounds",
  [
    "Message",
    "Bytes",
    "protobufjs",
    "Allowed",
    "Allowed, 1,000 more words",
    "A peer with no words",
  ],
  Object.entries(SHAPES).map(([name, message]) => {
    const bytes = type.encode(type.fromObject(message)).finish();
    for (const peer of [few, many]) peer.assert(ROOT, bytes);
    const [decoding = [], ...gates] = interleaved(41, [
      timer(bytes, (input) => type.decode(input)),
      ...[few, many, bare].map((peer) => timer(bytes, (input) => peer.refusal(ROOT, input))),
    ]);
    const cells = gates.map(
      (times) => `${shown(median(times))} (${medianRatio(decoding, times).toFixed(1)}×)`,
    );
    const refused = bare.refusal(ROOT, bytes) ? cells[2] : "not refused";
    return [name, shown(bytes.length), shown(median(decoding)), ...cells.slice(0, 2), `${refused}`];
  }),
);

const LOAD = `const start = performance.now();
  const gate = require("./gate.js");
  gate.createPeer({ version: "1", words: [] }).refusal(process.argv[1], new Uint8Array());
  process.stdout.write(String(performance.now() - start));`;

const projects: [name: string, gate: string, root: string][] = [
  ["the example", "generated/gate.ts", ROOT],
  [
    "20,000 lines of protos, 100 words",
    join(generated(protocolFiles(20_000, 100, false)), "gate.ts"),
    "bench.v1.Root",
  ],
];
printTable(
  "The gate's size, and milliseconds to import it and judge one message, median of 11 processes",
  ["Project", "Lines", "Kilobytes, minified", "Milliseconds"],
  projects.map(([name, path, root]) => {
    const source = readFileSync(path, "utf8");
    const cwd = scratch({ "gate.js": transformSync(source, { loader: "ts", format: "cjs" }).code });
    const [loads = []] = interleaved(11, [
      () => Number(execFileSync(process.execPath, ["-e", LOAD, root], { cwd })),
    ]);
    const { code } = transformSync(source, { loader: "ts", format: "esm", minify: true });
    const lines = source.trimEnd().split("\n").length;
    return [name, shown(lines), (code.length / 1000).toFixed(1), median(loads).toFixed(1)];
  }),
);
