// The small projects that scenarios start from.
import { only } from "../../support/projects.js";

/** A command with two flags beside three arms. The arguments add fields, arms and enum values. */
export const cmd = (fields = "", arms = "", values = "") => `
  enum Kind { NONE = 0; VM = 1; CT = 2; ${values} }
  message Nil {}
  message Cmd { Kind kind = 1; bool force = 2; ${fields}
    oneof action { Nil start = 10; Nil stop = 11; Nil read = 12; ${arms} } }`;
export const CT = "Cmd.kind = CT";
export const lxc = [only(CT, "start", "stop")];

/** The word `lxc` covers containers with start and stop, so `read` on a container is uncovered. */
export const base = { proto: cmd(), words: { lxc } };

/** `force` is harmless with start and stop, and uncovered with read. */
export const hinted = { proto: cmd(), harmless: [only("Cmd.force", "start", "stop")] };

/** A message behind the field `Cmd.env`. */
export const nested = (inner = "") =>
  `message Env { string http = 1; ${inner} } message Cmd { Env env = 1; }`;

/** Two arms of one type, and the same arms after that type is split in two. */
export const shared =
  "message Opts { bool x = 1; } message Cmd { oneof o { Opts a = 1; Opts b = 2; } }";
export const split =
  "message Opts { bool x = 1; } message B { bool x = 1; } message Cmd { oneof o { Opts a = 1; B b = 2; } }";

/** Two methods that take the same request. */
export const rpc = (
  methods = "",
  fields = "",
) => `message Req { bool dry = 1; ${fields} } message Res {}
  service Api { rpc Get(Req) returns (Res); rpc Put(Req) returns (Res); ${methods} }`;
export const calls = { calls: ["Api"] };
export const strings = "message Cmd { string url = 1; map<string, string> attrs = 2; }";

/** A message that is only received. */
export const reply = (fields = "", values = "") => ({
  proto: `enum E { Z = 0; ${values} } message Cmd {} message Reply { E e = 1; ${fields} }`,
  protocol: { sends: ["Cmd"], receives: ["Reply"] },
});

/** `Cmd.def` holds encoded `Op`s, which capword sees only under the protocol `embedding`. */
export const envelope = (fields = "") =>
  `message Op { bool x = 1; ${fields} } message Cmd { repeated bytes def = 1; }`;
export const embedding = { sends: ["Cmd"], embedded: { "Cmd.def": "Op" } };

/** A `Cmd` with only these fields, in proto3 or in proto2. */
export const proto3 = (fields) => ({ proto: `message Cmd { ${fields} }` });
export const proto2 = (fields) => ({
  proto: `syntax = "proto2"; package t; enum E { A = 1; B = 2; } message Cmd { ${fields} }`,
});
export const retired = { retired: "Every agent has it.", since: "1.4.0" };

/** A provisional word. */
export const provisional = (covers, rest = {}) => ({ covers, provisional: true, ...rest });
