// The generated Rust gate, beside prost's decode of the same bytes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import protobuf from "protobufjs";
import { parse, stringify } from "yaml";
import { PROTO, ROOT, registryWith, SHAPES } from "./gate-shapes.js";
import { median, medianRatio, printTable } from "./measure.js";
import { protocolFiles } from "./protocol.js";
import { generate, scratch } from "./scratch.js";

function gateOf(files: Record<string, string>): string {
  const registry = {
    ...parse(files["capabilities.yaml"] ?? ""),
    outputs: { "rust-gate": "gate.rs" },
  };
  const folder = scratch({ ...files, "capabilities.yaml": stringify(registry) });
  generate(folder);
  return readFileSync(join(folder, "gate.rs"), "utf8");
}

const gateWith = (extra: number): string =>
  gateOf({ "capabilities.yaml": registryWith(extra), "proto/agent.proto": PROTO });

// Cargo's default release profile, with the demo's versions of prost.
const MANIFEST = `[package]
name = "gate-bench"
edition = "2024"
[dependencies]
prost = "0.14"
[build-dependencies]
prost-build = "0.14"
protox = "0.10"
`;

const type = protobuf.parse(PROTO).root.lookupType(ROOT);
const messages = Object.values(SHAPES).map((shape) => type.encode(type.fromObject(shape)).finish());
const large = gateOf(protocolFiles(20_000, 100, false));
const cwd = scratch({
  "Cargo.toml": MANIFEST,
  "Cargo.lock": readFileSync("examples/agent/Cargo.lock", "utf8"),
  "agent.proto": PROTO,
  "build.rs": readFileSync("bench/rust-gate/build.rs", "utf8"),
  "src/main.rs": readFileSync("bench/rust-gate/main.rs", "utf8"),
  "src/few.rs": gateWith(10),
  "src/many.rs": gateWith(1000),
  "src/large.rs": large,
});
for (const [at, bytes] of messages.entries()) writeFileSync(join(cwd, String(at)), bytes);

const target = resolve("examples/agent/target");
const lines = execFileSync(
  "cargo",
  ["run", "--quiet", "--release", "--target-dir", target, ...messages.map((_, at) => String(at))],
  { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] },
)
  .trim()
  .split("\n");

const shown = (value: number): string => Math.round(value).toLocaleString("en-US");
printTable(
  `The Rust gate: nanoseconds for a message that is allowed, median of 201 rounds (${execFileSync("rustc", ["-V"]).toString().trim()})`,
  [
    "Message",
    "Bytes",
    "prost",
    "Gate, peer has every word",
    "Gate, peer lacks 1,000 words",
    "Refusal of one unknown field",
    "needs",
    "Gate's allocations",
    "prost's",
  ],
  Object.keys(SHAPES).map((name, at) => {
    const result: { rounds: number[][]; allocations: number[] } = JSON.parse(lines[at] ?? "");
    const [few = [], many = [], prost = [], refusal = [], needs = []] = [0, 1, 2, 3, 4].map(
      (column) => result.rounds.map((round) => round[column] ?? Number.NaN),
    );
    const [ofFew = 0, ofMany = 0, ofProst = 0] = result.allocations;
    return [
      name,
      ...[messages[at]?.length ?? 0, median(prost)].map(shown),
      ...[few, many].map(
        (ours) => `${shown(median(ours))} (${medianRatio(prost, ours).toFixed(1)}×)`,
      ),
      ...[median(refusal), median(needs), ofFew + ofMany, ofProst].map(shown),
    ];
  }),
);

const example = gateOf({
  "capabilities.yaml": readFileSync("capabilities.yaml", "utf8"),
  "proto/fleet/v1/agent.proto": readFileSync("proto/fleet/v1/agent.proto", "utf8"),
});
printTable(
  "The Rust gate's size",
  ["Protocol", "Lines", "Kilobytes", "Seconds to compile, without optimisation"],
  Object.entries({ "the example": example, "20,000 lines, 100 words": large }).map(
    ([name, text]) => {
      writeFileSync(join(cwd, "gate.rs"), text);
      const start = performance.now();
      execFileSync("rustc", ["--edition=2024", "--crate-type=lib", "gate.rs"], { cwd });
      const seconds = (performance.now() - start) / 1000;
      return [
        name,
        ...[text.split("\n").length - 1, text.length / 1000].map(shown),
        seconds.toFixed(1),
      ];
    },
  ),
);
console.log(`Peer::new with 100 words: ${shown(median(JSON.parse(lines.at(-1) ?? "")))} ns`);
