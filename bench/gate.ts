// The generated gate, beside two libraries that decode the same bytes.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { getHeapStatistics } from "node:v8";
import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { buildSync } from "esbuild";
import protobuf from "protobufjs";
import type { Peer } from "../generated/gate.js";
import { COSTLY_PROTO, COSTLY_REGISTRY, COSTLY_SHAPES } from "./gate-costly-shapes.js";
import { HARD_PROTO, HARD_REGISTRY, HARD_ROOT, HARD_SHAPES } from "./gate-hard-shapes.js";
import { PROTO, ROOT, registryWith, SHAPES } from "./gate-shapes.js";
import { interleaved, median, medianRatio, printTable } from "./measure.js";
import { protocolFiles } from "./protocol.js";
import { BUF, generate, scratch } from "./scratch.js";

/** An up-to-date peer, and one that lacks the later words. */
async function peersOf(registry: string, proto: string): Promise<[Peer, Peer]> {
  const folder = scratch({
    "capabilities.yaml": registry,
    "proto/agent.proto": proto,
  });
  generate(folder);
  const outfile = join(folder, "gate.mjs");
  const contents = 'export { createPeer } from "./gate"; export { WORDS } from "./capabilities";';
  buildSync({
    stdin: { contents, resolveDir: join(folder, "generated") },
    bundle: true,
    format: "esm",
    outfile,
  });
  const { createPeer, WORDS } = await import(pathToFileURL(outfile).href);
  const earlier = WORDS.filter((word: string) => !word.startsWith("later"));
  return [
    createPeer({ version: "1.6.0", words: WORDS }),
    createPeer({ version: "1.5.0", words: earlier }),
  ];
}

/** Nanoseconds for each call, over about 1 MB. */
function timer(bytes: Uint8Array, call: (bytes: Uint8Array) => unknown, share = 1): () => number {
  const count = Math.ceil(1e6 / share / bytes.length);
  return () => {
    const start = process.hrtime.bigint();
    for (let i = 0; i < count; i++) call(bytes);
    return Number(process.hrtime.bigint() - start) / count;
  };
}

/** Heap bytes for each call. The median leaves out rounds in which the collector ran. */
function allocation(bytes: Uint8Array, call: (bytes: Uint8Array) => unknown): number {
  const count = Math.min(2000, Math.ceil(4e7 / bytes.length) + 100);
  const round = (): number => {
    const before = getHeapStatistics().used_heap_size;
    for (let i = 0; i < count; i++) call(bytes);
    return Math.trunc((getHeapStatistics().used_heap_size - before) / count);
  };
  return median(Array.from({ length: 5 }, round));
}

const shown = (time: number): string => Math.round(time).toLocaleString("en-US");

const type = protobuf.parse(PROTO).root.lookupType(ROOT);
const descriptors = execFileSync(BUF, ["build", "-o", "-", "--as-file-descriptor-set"], {
  cwd: scratch({ "agent.proto": PROTO }),
});
const schema = createFileRegistry(fromBinary(FileDescriptorSetSchema, descriptors)).getMessage(
  ROOT,
);
if (!schema) throw new Error(`buf did not build ${ROOT}`);
const [few, older] = await peersOf(registryWith(10), PROTO);
const [, many] = await peersOf(registryWith(1010), PROTO);

const rows = Object.entries(SHAPES).map(([name, message]) => {
  const bytes = type.encode(type.fromObject(message)).finish();
  for (const peer of [few, older, many]) peer.assert(ROOT, bytes);
  const gate = (input: Uint8Array): unknown => few.refusal(ROOT, input);
  const [ours = [], behind = [], large = [], js = [], es = []] = interleaved(41, [
    timer(bytes, gate),
    timer(bytes, (input) => older.refusal(ROOT, input), 4),
    timer(bytes, (input) => many.refusal(ROOT, input), 4),
    timer(bytes, (input) => type.decode(input), 4),
    timer(bytes, (input) => fromBinary(schema, input), 20),
  ]);
  const beside = (times: number[]): string =>
    `${shown(median(times))} (${medianRatio(times, ours).toFixed(1)}×)`;
  return [
    name,
    shown(bytes.length),
    shown(median(ours)),
    `${shown(median(behind))} (${medianRatio(js, behind).toFixed(1)}×)`,
    shown(median(large)),
    beside(js),
    beside(es),
    allocation(bytes, (input) => older.refusal(ROOT, input)),
  ];
});
printTable(
  "The gate: nanoseconds for a message that is allowed, median of 41 rounds",
  [
    "Message",
    "Bytes",
    "Up-to-date peer",
    "Older peer",
    "Older, 1,000 more words",
    "protobufjs",
    "@bufbuild/protobuf",
    "Gate's heap bytes",
  ],
  rows,
);

/** What protobufjs gives for a root with either kind of `Any`. */
interface WithPayloads {
  plugins?: { config: { value: Uint8Array } }[];
  items?: { filters: { cors?: { value: Uint8Array } } }[];
}

async function printShapes(
  title: string,
  proto: string,
  registry: string,
  shapes: Record<string, object>,
): Promise<void> {
  const types = protobuf.loadSync(join(scratch({ "hard.proto": proto }), "hard.proto"));
  const [rootType, payloadType] = [types.lookupType(HARD_ROOT), types.lookupType("Options")];
  const peers = await peersOf(registry, proto);
  // The gate reads what an `Any` holds, so the decoder does too, but is told the type.
  const decodeWithPayloads = (bytes: Uint8Array): void => {
    const { plugins = [], items = [] } = rootType.decode(bytes) as WithPayloads;
    for (const { config } of plugins) payloadType.decode(config.value);
    for (const { filters } of items) if (filters.cors) payloadType.decode(filters.cors.value);
  };
  printTable(
    `${title}: nanoseconds, and protobufjs's time over the gate's`,
    ["Message", "Bytes", "Up-to-date peer", "Older peer", "protobufjs", "Gate's heap bytes"],
    Object.entries(shapes).map(([name, message]) => {
      const bytes = rootType.encode(rootType.fromObject(message)).finish();
      for (const peer of peers) peer.assert(HARD_ROOT, bytes);
      const gates = peers.map((peer) => (input: Uint8Array) => peer.refusal(HARD_ROOT, input));
      const [js = [], ...ours] = interleaved(41, [
        timer(bytes, decodeWithPayloads, 2),
        ...gates.map((gate) => timer(bytes, gate)),
      ]);
      return [
        name,
        shown(bytes.length),
        ...ours.map((times) => `${shown(median(times))} (${medianRatio(js, times).toFixed(1)}×)`),
        shown(median(js)),
        Math.max(...gates.map((gate) => allocation(bytes, gate))),
      ];
    }),
  );
}

await printShapes("The gate on other forms of use", HARD_PROTO, HARD_REGISTRY, HARD_SHAPES);
await printShapes("The gate where it costs most", COSTLY_PROTO, COSTLY_REGISTRY, COSTLY_SHAPES);

const large = scratch(protocolFiles(20_000, 100, false));
generate(large);
buildSync({ entryPoints: [join(large, "generated/gate.ts")], format: "cjs", outdir: large });
const LOAD = `const start = performance.now();
  require("./gate.js").createPeer({ version: "1", words: [] });
  process.stdout.write(String(performance.now() - start));`;
const [loads = []] = interleaved(11, [
  () => Number(execFileSync(process.execPath, ["-e", LOAD], { cwd: large })),
]);
printTable(
  "The gate of 20,000 lines of protos and 100 words, median of 11 processes",
  ["Kilobytes", "Milliseconds to load it and make a peer"],
  [
    [
      Math.round(readFileSync(join(large, "generated/gate.ts")).length / 1000),
      Math.round(median(loads)),
    ],
  ],
);
