// Shapes in which every element has a use that can refuse, and that a look at its start cannot rule out.
import { many, PROSE } from "./gate-hard-shapes.js";

export const COSTLY_PROTO = `syntax = "proto3";
  package hard;
  import "google/protobuf/any.proto";
  import "google/protobuf/field_mask.proto";
  message Root { repeated Item items = 1; repeated Step steps = 2; }
  message Step { string url = 1; oneof action { Start start = 2; Options options = 3; } }
  message Item {
    string name = 1; google.protobuf.FieldMask mask = 3; repeated string args = 4;
    map<string, uint32> limits = 5; map<string, string> vars = 6; map<string, google.protobuf.Any> filters = 7;
  }
  message Options { bool force = 1; uint32 timeout = 2; }
  message Start { string image = 1; }`;

export const COSTLY_REGISTRY = `format: 1
protocol: { include: [proto], sends: [Root], embedded: { Item.filters: [Options, Start] } }
outputs: { gate: generated/gate.ts, typescript: generated/capabilities.ts }
words:
  image: { ${PROSE}, covers: [{ use: 'Step.url = "docker-image://*"', with: [start] }] }
  later0: { ${PROSE}, covers: ['Item.mask != "spec*"', Item.limits > 1000, 'Item.vars["mode"] != "push"'] }
  later1: { ${PROSE}, covers: [count(Item.args) < 2, Item.filters is hard.Start] }
`;

const items = (make: (id: number) => object): object => ({
  items: many((id) => ({ name: `item-${id}`, ...make(id) })),
});

// Options, with a timeout of 30.
const ANY = { type_url: "type.googleapis.com/hard.Options", value: Uint8Array.of(16, 30) };

export const COSTLY_SHAPES: Record<string, object> = {
  "300 with a URL whose prefix has a list": {
    steps: many((id) => ({
      url: `docker-image://example.com/app:${id}`,
      start: { image: "base" },
    })),
  },
  "300 with a mask under !=": items(() => ({ mask: { paths: ["spec.args", "spec.image"] } })),
  "300 with a map's number near its bound": items(() => ({ limits: { cpu: 4, memory: 512 } })),
  "300 with a map's value under !=": items((id) => ({ vars: { mode: "push", tag: `v${id}` } })),
  "300 with a count that must not be too low": items(() => ({ args: ["--port", "80"] })),
  "300 with a map of listed Any": items(() => ({ filters: { cors: ANY } })),
};
