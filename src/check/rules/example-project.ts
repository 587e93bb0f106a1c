/** The released project that every rule's example changes. The rules page shows it. */
export const EXAMPLE_PROJECT: Record<string, string> = {
  "agent.proto": `syntax = "proto3";

message Command {
  string guest = 1;
  bool container = 2;
  oneof action {
    Empty start = 10;
    Empty stop = 11;
    Empty inspect = 12;
  }
}

message Empty {}
`,
  "capabilities.yaml": `format: 1
protocol: { sends: [Command] }
outputs: { typescript: capabilities.ts }
sources: [platform.ts]
words:
  lxc:
    means: The agent starts and stops containers.
    why: An older agent looks for a VM with that id.
    since: 1.4.0
    covers:
      - use: Command.container
        with: [start, stop]
`,
  "platform.ts": `import { LXC } from "./capabilities.js";

export const hasContainers = (words: string[]) => words.includes(LXC);
`,
  "fleet.csv": `id,version,words
rack-1,1.4.0,lxc
rack-2,1.4.0,lxc
`,
};
