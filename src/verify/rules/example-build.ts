/** The released project that the examples of `verify`'s rules change. The rules page shows it. */
export const EXAMPLE_BUILD: Record<string, string> = {
  "agent.proto": `syntax = "proto3";

message Command {
  bool container = 1;
  bool force = 2;
  oneof action {
    Empty start = 3;
    Empty stop = 4;
    Empty inspect = 5;
  }
}

message Empty {}
message Reply { string path = 1; }
`,
  "capabilities.yaml": `format: 1
protocol: { sends: [Command], receives: [Reply] }
words:
  lxc:
    means: The agent starts and stops containers.
    why: An older agent looks for a VM with that id.
    covers:
      - use: Command.container
        with: [start, stop]
    examples:
      - send: { container: true, start: {} }
        expect: { path: container }
      - send: { container: true, stop: {} }
        expect: { path: container }
verify:
  examples:
    - send: { start: {} }
agents:
  agent: { announces: [lxc] }
`,
  "agent.mjs": `import { log } from "console";
import { createInterface } from "readline";

const words = ["lxc"];

function handle([container, force, start, stop, inspect]) {
  if (container && (start || stop)) return "container";
  if (force && stop) return "forced";
  return "vm";
}

log("capword hello 1.4.0", ...words);
for await (const line of createInterface({ input: process.stdin })) {
  // Each field of a Command takes two bytes, and the first holds its number.
  const numbers = line.split(" ")[1].match(/..../g)?.map((hex) => parseInt(hex, 16) >> 11) ?? [];
  const path = handle([1, 2, 3, 4, 5].map((number) => numbers.includes(number)));
  log("capword reply", Buffer.from([10, path.length, ...Buffer.from(path)]).toString("hex"));
}
`,
};
