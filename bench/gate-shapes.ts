// The protocol, registry and messages of the gate's benchmark.
import { readFileSync } from "node:fs";

// The example's protocol, with a command that carries settings, a batch, and plans of several kinds.
export const PROTO = `${readFileSync("proto/fleet/v1/agent.proto", "utf8")
  .replace("ProxmoxCommand proxmox = 3;", "$& Batch batch = 4; Plan plan = 5;")
  .replace(
    "string template = 1;",
    "$& string hostname = 2; map<string, string> options = 3; repeated Disk disks = 4;",
  )}
  message Batch { repeated PlatformCommand commands = 1; }
  message Disk { string volume = 1; uint64 bytes = 2; bool backup = 3; string mount = 4; }
  message Plan { repeated Step steps = 1; repeated Job jobs = 2; repeated Sample samples = 3; repeated Task tasks = 4; repeated Pod pods = 5; }
  message Step { ResourceKind kind = 1; map<string, string> attrs = 2; oneof action { Fetch fetch = 3; Run run = 4; } }
  message Fetch { string url = 1; }
  message Run { string line = 1; }
  message Job { string url = 1; uint64 limit = 2; uint32 flags = 3; string dest = 4; bool readonly = 5; }
  message Sample { string name = 1; double value = 2; repeated uint64 buckets = 3; repeated double bounds = 4; sint64 delta = 5; }
  message Task { uint64 id = 1; Options options = 2; oneof action { Fetch fetch = 3; Run run = 4; } }
  message Options { bool force = 1; uint32 timeout = 2; }
  message Pod { string name = 1; map<string, string> labels = 2; repeated string args = 3; }`;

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
  "{ use: Options.force, with: [Task.run] }",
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
  "Sample.delta < -1000000",
  `'Pod.labels["tier"] = "gpu"'`,
  "count(Pod.args) > 64",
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

const many = (kind: string, make: (id: number) => object): object => ({
  plan: { [kind]: Array.from({ length: 1000 }, (_, id) => make(id)) },
});

export const SHAPES: Record<string, object> = {
  "one command": reinstall(1),
  "one with settings": reinstall(1, 10, 15),
  "batch of 1,000": batch(1000),
  "1,000 steps": steps(1000),
  "1,000 jobs": jobs(1000),
  "1,000 with packed numbers": many("samples", (id) => ({
    name: `cpu.${id}`,
    value: id / 7,
    buckets: [id, 300, 7, 90_000, 2, 1],
    bounds: [1, 2.5, 10],
    delta: id * (id % 2 ? -31 : 17),
  })),
  "1,000 with a flag under an outer command": many("tasks", (id) => ({
    id: 1e6 + id,
    options: { force: id % 2 === 0, timeout: 30 + id * 7 },
    ...(id % 2 ? { fetch: { url: `https://example.com/${id}` } } : { run: { line: "make all" } }),
  })),
  "1,000 with words on map values and counts": many("pods", (id) => ({
    name: `pod-${id}`,
    labels: { app: "parser", tier: "web", zone: "eu-1" },
    args: ["--port", "80", "-v"],
  })),
};
