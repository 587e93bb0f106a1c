// Shapes with the other forms of use, in a protocol of their own.

export const HARD_PROTO = `syntax = "proto3";
  package hard;
  import "google/protobuf/any.proto";
  import "google/protobuf/field_mask.proto";
  import "google/protobuf/timestamp.proto";
  message Root { repeated Sample samples = 1; repeated Pod pods = 3; repeated Plugin plugins = 4; repeated Source sources = 5; repeated Cmd cmds = 2; }
  message Sample { string name = 1; google.protobuf.Timestamp at = 2; double value = 3; repeated uint64 buckets = 4; repeated double bounds = 5; sint64 delta = 6; Unit unit = 20; }
  enum Unit { U0 = 0; U1 = 1; U2 = 2; }
  message Cmd { uint64 id = 1; Options options = 2; oneof action { Start start = 3; Stop stop = 4; } }
  message Options { bool force = 1; uint32 timeout = 2; }
  message Start { string image = 1; }
  message Stop { int32 signal = 1; }
  message Pod { string name = 1; map<string, string> labels = 2; repeated string args = 3; google.protobuf.FieldMask mask = 4; }
  message Plugin { string name = 1; google.protobuf.Any config = 2; }
  message Source { string url = 1; string ref = 2; }`;

export const HARD_ROOT = "hard.Root";

export const PROSE = "means: It does., why: It did not.";

export const HARD_REGISTRY = `format: 1
protocol: { include: [proto], sends: [Root], embedded: { Plugin.config: [Options, Start] } }
outputs: { gate: generated/gate.ts, typescript: generated/capabilities.ts }
words:
  force: { ${PROSE}, covers: [{ use: Options.force, with: [Cmd.stop] }] }
  later0: { ${PROSE}, covers: [Sample.unit = U2, Sample.delta < -1000000, { use: Options.timeout > 3600, with: any }] }
  later1: { ${PROSE}, covers: ['Pod.labels["tier"] = "gpu"', count(Pod.args) > 64, 'Pod.mask = "spec.gpu*"'] }
  later2: { ${PROSE}, covers: [Plugin.config is hard.Start, 'Source.url ~ "https://*/archive/*"', 'Source.url ~ "*.zst"', 'Source.ref = "refs/pull/*"'] }
harmless: [{ use: Sample.unit = U1, why: It is a hint. }]
`;

const NAMES = ["alpha", "parser", "runner", "web", "storage", "cache", "router"];

export const many = (make: (id: number) => object): object[] =>
  Array.from({ length: 300 }, (_, id) => make(id));

export const HARD_SHAPES: Record<string, object> = {
  "300 with timestamps and packed numbers": {
    samples: many((id) => ({
      name: `cpu.${NAMES[id % 7]}`,
      at: { seconds: 17e8 + id, nanos: id * 1_234_567 },
      value: id / 7,
      buckets: [id, 300, 7, 90_000, 2, 1],
      bounds: [1, 2.5, 10],
      delta: id * (id % 2 ? -31 : 17),
      unit: 1,
    })),
  },
  "300 with a flag that depends on an outer command": {
    cmds: many((id) => ({
      id: 1e6 + id,
      options: { force: id % 2 === 0, timeout: 30 + id * 7 },
      ...(id % 2 ? { start: { image: `img/${NAMES[id % 7]}` } } : { stop: { signal: 9 } }),
    })),
  },
  "300 with words on map values, counts and masks": {
    pods: many((id) => ({
      name: `pod-${id}`,
      labels: { app: NAMES[id % 7], tier: "web", zone: "eu-1" },
      args: ["--port", "80", "-v"],
      mask: { paths: ["spec.args", "meta"] },
    })),
  },
  "300 with a listed Any": {
    plugins: many((id) => ({
      name: NAMES[id % 7],
      // Options, with a timeout of 30.
      config: { type_url: "type.googleapis.com/hard.Options", value: Uint8Array.of(16, 30) },
    })),
  },
  "300 with several globs on long URLs": {
    sources: many((id) => ({
      url: `https://example.com/${NAMES[id % 7]}/${NAMES[id % 5]}/releases/download/v1.${id}/${NAMES[id % 3]}.tar.gz`,
      ref: `refs/heads/${NAMES[id % 7]}`,
    })),
  },
};
