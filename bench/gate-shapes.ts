// The protocol, registry and messages of the gate's benchmark.
import { readFileSync } from "node:fs";

// The example's protocol, with a command that carries settings, a batch, and two kinds of plan.
export const PROTO = `${readFileSync("proto/fleet/v1/agent.proto", "utf8")
  .replace("ProxmoxCommand proxmox = 3;", "$& Batch batch = 4; Plan plan = 5;")
  .replace(
    "string template = 1;",
    "$& string hostname = 2; map<string, string> options = 3; repeated Disk disks = 4;",
  )}
  message Batch { repeated PlatformCommand commands = 1; }
  message Disk { string volume = 1; uint64 bytes = 2; bool backup = 3; string mount = 4; }
  message Plan { repeated Step steps = 1; repeated Job jobs = 2; }
  message Step { ResourceKind kind = 1; map<string, string> attrs = 2; oneof action { Fetch fetch = 3; Run run = 4; } }
  message Fetch { string url = 1; }
  message Run { string line = 1; }
  message Job { string url = 1; uint64 limit = 2; uint32 flags = 3; string dest = 4; bool readonly = 5; }`;

export const ROOT = "fleet.v1.PlatformCommand";

const PLAN_ENTRIES = [
  "{ use: Step.kind = RESOURCE_KIND_CONTAINER, with: [fetch] }",
  `{ use: 'Step.attrs["git.*"]', with: any }`,
  `'Fetch.url = "oci://*"'`,
  `'Fetch.url = "docker-image://*"'`,
  `'Job.url ~ "git://*#*:*"'`,
  "Job.limit > 4294967296",
  "Job.flags & 0x4",
  "{ use: Job.dest, when: [not Job.readonly] }",
];

/** Words on the same fields, which no message needs, and so an older agent may lack. */
const LATER_ENTRIES = [
  `{ use: 'Step.attrs["git.later"]', with: any }`,
  `'Fetch.url = "docker-image://later*"'`,
  `'Reinstall.options["later*"]'`,
  `'Job.url ~ "git://*#*:later*"'`,
  "Job.limit > 68719476736",
  "Job.flags & 0x8",
  "{ use: Job.dest, when: [Job.flags & 0x10] }",
];

/** The example's registry, with the plans' words and `extra` words on map keys. */
export function registryWith(extra: number): string {
  const options = Array.from({ length: extra }, (_, i) => `'Reinstall.options["opt${i}.*"]'`);
  const wordsOn = (name: string, entries: string[]): string[] =>
    entries.map(
      (entry, i) => `  ${name}${i}: { means: It does., why: It did not., covers: [${entry}] }\n`,
    );
  const words = [
    ...wordsOn("extra", [...PLAN_ENTRIES, ...options]),
    ...wordsOn("later", LATER_ENTRIES),
  ];
  return readFileSync("capabilities.yaml", "utf8")
    .replace(/^agents:.*/ms, "")
    .replace("words:\n", `$&${words.join("")}`);
}

function reinstall(id: number, disks = 0, options = 0): object {
  return {
    requestId: 1_000_000 + id,
    proxmox: {
      vmid: 100 + id,
      kind: 2,
      reinstall: {
        template: "local:vztmpl/debian-12-standard.tar.zst",
        hostname: `web-${id}`,
        options: Object.fromEntries(
          Array.from({ length: options }, (_, i) => [
            `${i % 4 ? "net" : "opt"}${i}.mode`,
            `bridge=vmbr${i},tag=20`,
          ]),
        ),
        disks: Array.from({ length: disks }, (_, i) => ({
          volume: `local-lvm:vm-100-disk-${i}`,
          bytes: 2 ** 33,
          backup: true,
          mount: `/srv/${i}`,
        })),
      },
    },
  };
}

const batch = (count: number): object => ({
  batch: { commands: Array.from({ length: count }, (_, id) => reinstall(id)) },
});

/** Nearly every field of these small messages has a word to decide. */
const steps = (count: number): object => ({
  plan: {
    steps: Array.from({ length: count }, (_, id) => ({
      kind: 2,
      attrs: { [id % 2 ? "mode" : "git.ref"]: `v${id}` },
      fetch: { url: `${["docker-image", "oci", "https"][id % 3]}://example.com/app:${id}` },
    })),
  },
});

const jobs = (count: number): object => ({
  plan: {
    jobs: Array.from({ length: count }, (_, id) => ({
      url: id % 2 ? `https://example.com/${id}.tar` : `git://example.com/app#v${id}:docs`,
      limit: 2 ** (31 + (id % 3)),
      flags: 1 + (id % 7),
      dest: `/srv/${id}`,
      readonly: id % 2 === 0,
    })),
  },
});

export const SHAPES: Record<string, object> = {
  "one command": reinstall(1),
  "one with settings": reinstall(1, 10, 15),
  "batch of 1,000": batch(1000),
  "batch of 10,000": batch(10_000),
  "one step": steps(1),
  "1,000 steps": steps(1000),
  "1,000 jobs": jobs(1000),
};
