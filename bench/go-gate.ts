// The generated Go gate, beside proto.Unmarshal of the same bytes into protoc-gen-go's types.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import protobuf from "protobufjs";
import { parse, stringify } from "yaml";
import { PROTO, ROOT, registryWith, SHAPES } from "./gate-shapes.js";
import { median, medianRatio, printTable } from "./measure.js";
import { BUF, generate, scratch } from "./scratch.js";

interface Result {
  times: number[];
  allocations: number;
}

const MODULE = "example.com/fleet";

/** The files of a package with the constants and the gate, for a registry with `extra` words. */
function packageWith(name: string, extra: number): Record<string, string> {
  const outputs = { go: `${name}/words.go`, "go-gate": `${name}/gate.go` };
  const registry = stringify({ ...parse(registryWith(extra)), outputs });
  const folder = scratch({ "capabilities.yaml": registry, "proto/agent.proto": PROTO });
  generate(folder);
  return Object.fromEntries(
    Object.values(outputs).map((path) => [path, readFileSync(join(folder, path), "utf8")]),
  );
}

// The recipe's module pins the versions of protobuf and protoc-gen-go.
const cwd = scratch({
  "go.mod": readFileSync("test/recipes/grpc-go/go.mod", "utf8"),
  "go.sum": readFileSync("test/recipes/grpc-go/go.sum", "utf8"),
  "main.go": readFileSync("bench/go-gate/main.go", "utf8"),
  "agent.proto": `${PROTO}\noption go_package = "${MODULE}/pb";`,
  ...packageWith("few", 10),
  ...packageWith("many", 1000),
});
const env = { ...process.env, GOFLAGS: "-trimpath -buildvcs=false", GOWORK: "off" };
const run = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd, env, encoding: "utf8" }).trim();

const plugin = { local: ["go", "tool", "protoc-gen-go"], out: ".", opt: `module=${MODULE}` };
run(BUF, "generate", "--template", JSON.stringify({ version: "v2", plugins: [plugin] }));

const type = protobuf.parse(PROTO).root.lookupType(ROOT);
const messages = Object.values(SHAPES).map((shape) => type.encode(type.fromObject(shape)).finish());
for (const [at, bytes] of messages.entries()) writeFileSync(join(cwd, String(at)), bytes);
const lines = run("go", "run", ".", ...messages.map((_, at) => String(at))).split("\n");

const shown = (value: number): string => Math.round(value).toLocaleString("en-US");
printTable(
  `The Go gate: nanoseconds for a message that is allowed, median of 201 rounds (${run("go", "version")})`,
  [
    "Message",
    "Bytes",
    "proto.Unmarshal",
    "Check, peer has every word",
    "Check, peer lacks 1,000 words",
    "Unmarshal's allocations",
    "Check's, for each peer",
  ],
  Object.keys(SHAPES).map((name, at) => {
    const [unmarshal, ...checks]: [Result, ...Result[]] = JSON.parse(lines[at] ?? "");
    return [
      name,
      ...[messages[at]?.length ?? 0, median(unmarshal.times)].map(shown),
      ...checks.map(
        ({ times }) =>
          `${shown(median(times))} (${medianRatio(unmarshal.times, times).toFixed(1)}×)`,
      ),
      shown(unmarshal.allocations),
      checks.map(({ allocations }) => shown(allocations)).join(" and "),
    ];
  }),
);
