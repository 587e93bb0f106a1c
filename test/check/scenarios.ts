// Before/after pairs. `finds` lists every finding as "rule word use", without what does not apply.
// `after` holds only the parts that change.
import { any, only } from "../support/projects.js";

const cmd = (fields = "", arms = "", values = "") => `
  enum Kind { NONE = 0; VM = 1; CT = 2; ${values} }
  message Nil {}
  message Cmd { Kind kind = 1; bool force = 2; ${fields}
    oneof action { Nil start = 10; Nil stop = 11; Nil read = 12; ${arms} } }`;
const CT = "Cmd.kind = CT";
const lxc = [only(CT, "start", "stop")];
const base = { proto: cmd(), words: { lxc } };
const hinted = { proto: cmd(), harmless: [only("Cmd.force", "start", "stop")] };

const nested = (inner = "") =>
  `message Env { string http = 1; ${inner} } message Cmd { Env env = 1; }`;
const shared = "message Opts { bool x = 1; } message Cmd { oneof o { Opts a = 1; Opts b = 2; } }";
const split =
  "message Opts { bool x = 1; } message B { bool x = 1; } message Cmd { oneof o { Opts a = 1; B b = 2; } }";
const rpc = (methods = "", fields = "") => `message Req { bool dry = 1; ${fields} } message Res {}
  service Api { rpc Get(Req) returns (Res); rpc Put(Req) returns (Res); ${methods} }`;
const calls = { calls: ["Api"] };
const strings = "message Cmd { string url = 1; map<string, string> attrs = 2; }";
const reply = (fields = "", values = "") => ({
  proto: `enum E { Z = 0; ${values} } message Cmd {} message Reply { E e = 1; ${fields} }`,
  protocol: { sends: ["Cmd"], receives: ["Reply"] },
});
const envelope = (fields = "") =>
  `message Op { bool x = 1; ${fields} } message Cmd { repeated bytes def = 1; }`;
const embedding = { sends: ["Cmd"], embedded: { "Cmd.def": "Op" } };
const one = (fields) => ({ proto: `message Cmd { ${fields} }` });
const two = (fields) => ({
  proto: `syntax = "proto2"; package t; enum E { A = 1; B = 2; } message Cmd { ${fields} }`,
});
const retired = { retired: "Every agent has it." };
const draft = (covers, rest = {}) => ({ covers, provisional: true, ...rest });

// biome-ignore format: one scenario a row
export const SCENARIOS = {
  widened: [
    ["a command joins a released list", base, { words: { lxc: [only(CT, "start", "stop", "read")] } }, ["widened lxc t.Cmd.kind = CT"]],
    ["a released list is dropped", base, { words: { lxc: [any(CT)] } }, ["widened lxc t.Cmd.kind = CT"]],
    ["a released word gains an old use", base, { words: { lxc: [...lxc, "Cmd.read"] } }, ["widened lxc t.Cmd.read"]],
    ["a released word gains a new field", base, { proto: cmd("int32 n = 3;"), words: { lxc: [...lxc, "Cmd.n"] } }, ["widened lxc t.Cmd.n"]],
    ["a released list gains a new word's arm", base, { proto: cmd("", "Nil wipe = 13;"), words: { lxc: [only(CT, "start", "stop", "wipe")], wipe: ["Cmd.wipe"] } }, ["widened lxc t.Cmd.kind = CT"]],
    ["a released word gains a use in a new type", base, { proto: `${cmd("", "New wipe = 13;")} message New { int32 n = 1; }`, words: { lxc: [...lxc, "New.n"], wipe: ["Cmd.wipe"] } }, ["widened lxc t.New.n"]],
    ["tightens and reworded excuse nothing", base, { words: { lxc: { covers: [any(CT)], tightens: "Please.", reworded: ["Please."] } } }, ["widened lxc t.Cmd.kind = CT", "exception lxc"]],
    ["a field is added behind a released word", { proto: nested(), words: { env: ["Cmd.env"] } }, { proto: nested("string all = 2;") }, ["widened env t.Env.all"]],
    ["a value is added to a field that a word covers whole", { proto: cmd(), words: { kinds: [any("Cmd.kind")] } }, { proto: cmd("", "", "POD = 3;") }, ["widened kinds t.Cmd.kind = POD"]],
    ["a method joins a service that a word covers", { proto: rpc(), protocol: calls, words: { api: ["Api"] } }, { proto: rpc("rpc Del(Req) returns (Res);") }, ["widened api t.Api.Del"]],
    ["a field is added behind a root that a word covers", { ...one("int32 a = 1;"), words: { all: ["Cmd"] } }, one("int32 a = 1; int32 b = 2;"), ["widened all t.Cmd.b"]],
    ["a covered method moves to another package", { proto: rpc(), protocol: calls, words: { put: ["Api.Put"] } }, { proto: `syntax = "proto3"; package u; ${rpc()}`, words: { put: ["Api.Put"], get: ["Api.Get"] } }, ["widened put u.Api.Put", "exception"]],
    ["a prefix gets shorter", { proto: strings, words: { oci: ['Cmd.url = "oci://*"'] } }, { words: { oci: ['Cmd.url = "oci://*"', 'Cmd.url = "oci*"'] } }, ['widened oci t.Cmd.url = "oci*"']],
    ["harmless opens what a word's list keeps closed", base, { harmless: [only(CT, "read")] }, ["widened lxc t.Cmd.kind = CT", "exception t.Cmd.kind = CT"]],
    ["harmless opens it while the word retires", base, { words: { lxc: retired }, harmless: [CT] }, ["widened lxc t.Cmd.kind = CT", "exception lxc", "exception t.Cmd.kind = CT"]],
    ["harmless opens it for a harmless new arm", base, { proto: cmd("", "Nil wipe = 13;"), harmless: ["Cmd.wipe", only(CT, "wipe")] }, ["widened lxc t.Cmd.kind = CT", "exception t.Cmd.wipe", "exception t.Cmd.kind = CT"]],
    ["a harmless list is deleted", hinted, { harmless: [] }, ["widened t.Cmd.force"]],
    ["a merge extends a word to other messages", { proto: split, words: { x: ["Opts.x"] } }, { proto: shared }, ["widened x t.Opts.x"]],
    ["a split leaves the closed copy unnamed", { proto: shared, words: { x: [only("Opts.x", "Cmd.a")] } }, { proto: split }, ["widened x t.B.x"]],
    ["a list's last command goes, and its entry too", { proto: cmd("", "Nil wipe = 13;"), words: { lxc: [only(CT, "wipe")] } }, { proto: cmd("reserved 13;"), words: { lxc: [] } }, ["widened lxc t.Cmd.kind = CT"]],
    ["a provisional word takes a new field", { proto: cmd(), words: { p: draft([]) } }, { proto: cmd("int32 n = 3;"), words: { p: draft(["Cmd.n"]) } }, ["widened p t.Cmd.n"]],
    ["a provisional edit does not excuse a deleted list", { ...hinted, words: { p: draft([]) } }, { harmless: [], words: { p: draft(["Cmd.read"]) } }, ["widened t.Cmd.force", "exception p t.Cmd.read"]],
    ["a new word opens a closed command", base, { words: { lxc, hardware: [only(CT, "read")] } }, []],
    ["order and spelling change", base, { words: { lxc: [only(".t.Cmd.kind=CT", "t.Cmd.stop"), only(CT, "start")] } }, []],
    ["types and package are renamed", base, { proto: `syntax = "proto3"; package u.v2; ${cmd().replaceAll("Cmd", "Order").replaceAll("Kind", "Sort")}`, protocol: { sends: ["Order"] }, words: { lxc: [only("Order.kind = CT", "start", "stop")] } }, []],
    ["a new word takes the field behind a released one", { proto: nested(), words: { env: ["Cmd.env"] } }, { proto: nested("string all = 2;"), words: { env: ["Cmd.env"], all: ["Env.all"] } }, []],
    ["harmless opens a flag for a new word's arm", base, { proto: cmd("", "Nil wipe = 13;"), words: { lxc, wipe: ["Cmd.wipe"] }, harmless: [only(CT, "wipe")] }, ["exception t.Cmd.kind = CT"]],
    ["a merge keeps the word to its command", { proto: split, words: { x: ["Opts.x"] } }, { proto: shared, words: { x: [only("Opts.x", "Cmd.a")] }, harmless: [only("Opts.x", "Cmd.b")] }, ["exception t.Opts.x"]],
    ["a covered type moves to a new field", { proto: nested(), words: { http: ["Env.http"] } }, { proto: nested().replace("Env env = 1;", "reserved 1; Env env2 = 2;"), words: { http: ["Env.http"], env2: ["Cmd.env2"] } }, []],
  ],
  undeclared: [
    ["a field, an arm and a value, silent ones first", base, { proto: cmd("int32 n = 3;", "Nil wipe = 13;", "POD = 3;") }, ["undeclared t.Cmd.kind = POD", "undeclared t.Cmd.n", "undeclared t.Cmd.wipe"]],
    ["an arm appears only in a list", base, { proto: cmd("", "Nil wipe = 13;"), words: { lxc, wipe: [only(CT, "wipe")] } }, ["undeclared t.Cmd.wipe"]],
    ["a value is named for one of its two fields", { proto: cmd("Kind other = 3;") }, { proto: cmd("Kind other = 3;", "", "POD = 3;"), words: { pod: [any("Cmd.kind = POD")] } }, ["undeclared t.Cmd.other = POD"]],
    ["an optional enum's zero is left out", { proto: cmd() }, { proto: cmd("optional Kind k = 3;"), words: { k: [any("Cmd.k = VM"), any("Cmd.k = CT")] } }, ["undeclared t.Cmd.k = NONE"]],
    ["a repeated enum's zero is left out", { proto: cmd() }, { proto: cmd("repeated Kind k = 3;"), words: { k: [any("Cmd.k = VM"), any("Cmd.k = CT")] } }, ["undeclared t.Cmd.k = NONE"]],
    ["only a string of a new field is named", one(""), { ...one("string s = 1;"), words: { s: ['Cmd.s = "a"'] } }, ["undeclared t.Cmd.s"]],
    ["the word is born retired", one(""), { ...one("int32 n = 1;"), words: { n: { covers: ["Cmd.n"], ...retired } } }, ["undeclared t.Cmd.n", "exception n"]],
    ["a type is also reached without the word", { proto: shared, words: { a: ["Cmd.a"] } }, { proto: shared.replace("x = 1;", "x = 1; int32 n = 2;") }, ["undeclared t.Opts.n"]],
    ["a method", { proto: rpc(), protocol: calls }, { proto: rpc("rpc Del(Req) returns (Res);") }, ["undeclared t.Api.Del"]],
    ["a service", { proto: rpc(), protocol: { sends: ["Req"] } }, { protocol: { sends: ["Req"], ...calls } }, ["undeclared t.Api"]],
    ["a service changes package", { proto: rpc(), protocol: calls }, { proto: `syntax = "proto3"; package u; ${rpc()}` }, ["undeclared u.Api", "exception"]],
    ["a root", { proto: nested() }, { protocol: { sends: ["Cmd", "Env"] } }, ["undeclared t.Env"]],
    ["a field of an embedded message", { proto: envelope(), protocol: embedding }, { proto: envelope("int32 n = 2;") }, ["undeclared t.Op.n"]],
    ["a field of a group", two("optional group G = 1 { optional int32 a = 2; }"), two("optional group G = 1 { optional int32 a = 2; optional int32 b = 3; }"), ["undeclared t.Cmd.G.b"]],
    ["a reply's zero and empty list", reply(), reply("int32 n = 2; repeated string s = 3;"), ["undeclared t.Reply.n", "undeclared t.Reply.s"]],
    ["a response's zero", { proto: rpc(), protocol: { ...calls, receives: ["Api"] } }, { proto: rpc().replace("Res {}", "Res { bool ok = 1; }") }, ["undeclared t.Res.ok"]],
    ["a retired word leaves its use", base, { words: { lxc: retired } }, ["undeclared lxc t.Cmd.kind = CT", "exception lxc"]],
    ["a retired word leaves one command", base, { words: { lxc: retired }, harmless: [only(CT, "start")] }, ["undeclared lxc t.Cmd.kind = CT", "exception lxc", "exception t.Cmd.kind = CT"]],
    ["a new type comes along with its field", base, { proto: `${cmd("", "New wipe = 13;")} message New { bool b = 1; }`, words: { lxc, wipe: ["Cmd.wipe"] } }, []],
    ["an enum field is named by each value", { proto: cmd() }, { proto: cmd("Kind k = 3;"), words: { k: [any("Cmd.k = VM"), any("Cmd.k = CT")] } }, []],
    ["a service is named by each method", { proto: rpc(), protocol: { sends: ["Req"] } }, { protocol: { sends: ["Req"], ...calls }, words: { api: ["Api.Get", "Api.Put"] } }, []],
    ["a reply gains presence, a message and a value", reply(), reply("optional int32 n = 2; Cmd c = 3;", "NEW = 1;"), []],
    ["a type that no root reaches grows", { proto: envelope() }, { proto: envelope("int32 n = 2;") }, []],
    ["harmless takes over from a retired word", base, { words: { lxc: retired }, harmless: lxc }, ["exception lxc", "exception t.Cmd.kind = CT"]],
    ["a new word takes over from a retired word", base, { words: { lxc: retired, lxc2: lxc } }, ["exception lxc"]],
    ["a retired word's use is closed on purpose", base, { words: { lxc: retired }, harmless: [only(CT)] }, ["exception lxc", "exception t.Cmd.kind = CT"]],
  ],
  narrowed: [
    ["a list loses a command", base, { words: { lxc: [only(CT, "start")] } }, ["narrowed lxc t.Cmd.kind = CT"]],
    ["a use moves to a new word", base, { words: { lxc: [], other: lxc } }, ["narrowed lxc t.Cmd.kind = CT"]],
    ["no limit becomes a list", { proto: cmd(), words: { lxc: [any(CT)] } }, base, ["narrowed lxc t.Cmd.kind = CT"]],
    ["a split leaves one copy out", { proto: shared, words: { x: [any("Opts.x")] } }, { proto: split }, ["narrowed x t.B.x"]],
    ["a renamed service leaves the list", { proto: rpc(), protocol: calls, words: { dry: [only("Req.dry", "Api.Put")] } }, { proto: rpc().replace("Api", "Disk"), protocol: { calls: ["Disk"] }, words: { dry: [], disk: ["Disk"] } }, ["exception"]],
    ["a removed arm leaves the list", base, { proto: cmd("reserved 11;").replace("Nil stop = 11;", ""), words: { lxc: [only(CT, "start")] } }, []],
    ["a split shares out the list", { proto: shared, words: { x: [only("Opts.x", "Cmd.a", "Cmd.b")] } }, { proto: split, words: { x: [only("Opts.x", "Cmd.a"), "B.x"] } }, []],
  ],
  tightened: [
    ["a new word takes an old arm", base, { words: { lxc, read: ["Cmd.read"] } }, ["tightened read t.Cmd.read"]],
    ["a new word takes a released word's command", base, { words: { lxc, again: [only(CT, "stop", "read")] } }, ["tightened again t.Cmd.kind = CT"]],
    ["a new word's list closes an old flag's other commands", { proto: cmd() }, { proto: cmd("", "Nil wipe = 13;"), words: { wipe: ["Cmd.wipe", only("Cmd.force", "wipe")] } }, ["tightened wipe t.Cmd.force"]],
    ["a harmless list is added", { proto: cmd() }, hinted, ["tightened t.Cmd.force", "exception t.Cmd.force"]],
    ["a harmless list is shortened", hinted, { harmless: [only("Cmd.force", "start")] }, ["tightened t.Cmd.force"]],
    ["a new word takes a released word's strings", { proto: strings, words: { oci: ['Cmd.url = "oci://v2*"'] } }, { words: { oci: ['Cmd.url = "oci://v2*"'], all: ['Cmd.url = "oci*"'] } }, ['tightened all t.Cmd.url = "oci*"']],
    ["a new word takes a method's flag", { proto: rpc(), protocol: calls }, { words: { dry: [only("Req.dry", "Api.Put")] } }, ["tightened dry t.Req.dry"]],
    ["a new word takes a use in newly embedded bytes", { proto: envelope() }, { protocol: embedding, words: { x: ["Op.x"] }, harmless: ["Cmd.def"] }, ["tightened x t.Op.x", "exception t.Cmd.def", "exception t.Cmd.def"]],
    ["tightens says why", base, { words: { lxc, safe: { covers: [only("Cmd.force", "stop")], tightens: "It loses data." } } }, ["exception safe"]],
    ["a new string and a new key", { proto: strings }, { words: { git: ['Cmd.url = "git://*"', 'Cmd.attrs["git.*"]'] } }, ['exception git t.Cmd.url = "git://*"', 'exception git t.Cmd.attrs["git.*"]']],
    ["an old flag stays open beside a new arm's word", { proto: cmd() }, { proto: cmd("", "Nil wipe = 13;"), words: { wipe: ["Cmd.wipe", only("Cmd.force", "wipe")] }, harmless: ["Cmd.force"] }, ["exception t.Cmd.force"]],
    ["the use lies only under a closed arm", { proto: split, harmless: [only("Cmd.b")] }, { words: { x: ["B.x"] } }, []],
    ["a new word takes a reply's field", reply("int32 n = 2;"), { words: { n: ["Reply.n"] } }, []],
  ],
  redefined: [
    ["means changes", base, { words: { lxc: { covers: lxc, means: "It does more." } } }, ["redefined lxc"]],
    ["an old reason does not serve twice", { ...base, words: { lxc: { covers: lxc, reworded: ["A typo."] } } }, { words: { lxc: { covers: lxc, reworded: ["A typo."], means: "More." } } }, ["redefined lxc"]],
    ["a reason is deleted", { ...base, words: { lxc: { covers: lxc, reworded: ["A typo."] } } }, base, ["redefined lxc"]],
    ["it is re-wrapped, and the free keys change", base, { words: { lxc: { covers: lxc, means: "It  does\nlxc.\n", why: "Other.", since: "2", constant: "CONTAINERS" } } }, []],
    ["it is reworded", base, { words: { lxc: { covers: lxc, means: "It does LXC.", reworded: ["Capitals."] } } }, ["exception lxc"]],
  ],
  removed: [
    ["a word is deleted", base, { words: {} }, ["removed lxc"]],
    ["one word is deleted, and another narrowed at the same use", { ...base, words: { lxc, read: [only(CT, "read")] } }, { words: { lxc: [only(CT, "start")] } }, ["removed read", "narrowed lxc t.Cmd.kind = CT"]],
    ["a word is renamed", base, { words: { ct: { covers: lxc, means: "It does lxc." } } }, ["removed lxc"]],
    ["a retired word is deleted", { proto: cmd(), words: { lxc: retired } }, { words: {} }, ["removed lxc"]],
    ["a retired word's covers name what is gone", { proto: cmd(), words: { lxc: retired } }, { words: { lxc: { ...retired, covers: ["Gone.field"] } } }, []],
  ],
  revived: [
    ["a retired word is back", { proto: cmd(), words: { lxc: retired } }, base, ["revived lxc"]],
    ["a released word becomes provisional", base, { words: { lxc: draft(lxc) } }, ["revived lxc"]],
    ["a new word is provisional", base, { words: { lxc, p: draft(["Cmd.read"]) } }, ["revived p"]],
    ["a provisional word is worked out and dropped", { proto: cmd(), words: { lxc: draft(["Cmd.read"]) } }, { words: { lxc: { covers: lxc, means: "Now we know." } } }, ["exception lxc", "exception lxc t.Cmd.read", "exception lxc t.Cmd.kind = CT"]],
  ],
  "wire-changed": [
    ["type", one("string a = 1;"), one("bytes a = 1;"), ["wire-changed t.Cmd.a"]],
    ["presence", one("int32 a = 1;"), one("optional int32 a = 1;"), ["wire-changed t.Cmd.a"]],
    ["presence of a flag that has a list", { proto: cmd(), words: { force: [only("Cmd.force", "stop")] } }, { proto: cmd().replace("bool force", "optional bool force") }, ["wire-changed t.Cmd.force"]],
    ["cardinality", one("int32 a = 1;"), one("repeated int32 a = 1;"), ["wire-changed t.Cmd.a"]],
    ["a map's key", one("map<int32, string> a = 1;"), one("map<string, string> a = 1;"), ["wire-changed t.Cmd.a"]],
    ["default", two("optional int64 a = 1 [default = 9007199254740992];"), two("optional int64 a = 1 [default = 9007199254740993];"), ["wire-changed t.Cmd.a"]],
    ["an enum's first value", two("optional E e = 1;"), { proto: two("optional E e = 1;").proto.replace("A = 1; B = 2;", "B = 2; A = 1;") }, ["wire-changed t.Cmd.e"]],
    ["one arm leaves a oneof", one("oneof o { int32 a = 1; int32 b = 2; int32 c = 3; }"), one("oneof o { int32 a = 1; int32 b = 2; } optional int32 c = 3;"), ["wire-changed t.Cmd.c"]],
    ["two oneofs are joined", one("oneof o { int32 a = 1; int32 b = 2; } oneof p { int32 c = 3; }"), one("oneof o { int32 a = 1; int32 b = 2; int32 c = 3; }"), ["wire-changed t.Cmd.c"]],
    ["embedded", { proto: envelope() }, { protocol: embedding }, ["wire-changed t.Cmd.def"]],
    ["harmless cannot hide a word's use", { proto: envelope(), protocol: embedding, words: { x: ["Op.x"] } }, { protocol: { sends: ["Cmd"] }, words: { x: [] }, harmless: ["Cmd.def"] }, ["wire-changed x t.Cmd.def", "exception t.Cmd.def"]],
    ["harmless cannot free an arm that a word's list shuts out", base, { proto: cmd("Nil read = 12;").replace("stop = 11; Nil read = 12;", "stop = 11;"), harmless: ["Cmd.read"] }, ["wire-changed lxc t.Cmd.read", "exception t.Cmd.read"]],
    ["streaming", { proto: rpc(), protocol: calls }, { proto: rpc().replace("Put(Req)", "Put(stream Req)") }, ["wire-changed t.Api.Put"]],
    ["an old harmless entry is no excuse", { ...one("string a = 1;"), harmless: ["Cmd.a"] }, one("bytes a = 1;"), ["wire-changed t.Cmd.a"]],
    ["a covered name moves", { ...one("int32 a = 1;"), words: { a: ["Cmd.a"] } }, one("int32 a = 2;"), ["wire-changed t.Cmd.a"]],
    ["a value's name moves", base, { proto: cmd().replace("CT = 2", "CT = 3") }, ["wire-changed"]],
    ["a number is not reserved", one("int32 a = 1;"), one(""), ["wire-changed"]],
    ["a value's number is not reserved", base, { proto: cmd().replace("VM = 1;", "") }, ["wire-changed"]],
    ["a reserved number is reused", one("reserved 1;"), { ...one("int32 a = 1;"), words: { a: ["Cmd.a"] } }, ["wire-changed t.Cmd.a"]],
    ["a reservation shrinks", one("reserved 1 to 9;"), one("reserved 1 to 4, 6 to 9;"), ["wire-changed"]],
    ["a new word names the new type", one("string a = 1;"), { ...one("bytes a = 1;"), words: { a: ["Cmd.a"] } }, ["exception t.Cmd.a"]],
    ["a new harmless entry names it", one("int32 a = 1;"), { ...one("optional int32 a = 1;"), harmless: ["Cmd.a"] }, ["exception t.Cmd.a", "exception t.Cmd.a"]],
    ["a oneof is renamed, and packing changes", one("oneof o { int32 a = 1; } repeated int32 b = 2;"), one("oneof p { int32 a = 1; } repeated int32 b = 2 [packed = false];"), []],
    ["reservations are rewritten", one("reserved 1, 2, 3; int32 a = 4;"), one("reserved 1 to 4;"), []],
    ["proto3 becomes an edition", one("int32 a = 1; optional int32 b = 2;"), { proto: 'edition = "2023"; package t; option features.field_presence = IMPLICIT; message Cmd { int32 a = 1; int32 b = 2 [features.field_presence = EXPLICIT]; }' }, []],
  ],
  unqualified: [
    ["a bool beside a oneof", { proto: cmd() }, { proto: cmd("bool dry = 3;"), words: { dry: ["Cmd.dry"] } }, ["unqualified dry t.Cmd.dry"]],
    ["a whole enum field", { proto: cmd() }, { proto: cmd("Kind k = 3;"), words: { k: ["Cmd.k"] } }, ["unqualified k t.Cmd.k"]],
    ["a flag under two arms", { proto: shared }, { proto: shared.replace("x = 1;", "x = 1; bool y = 2;"), words: { y: ["Opts.y"] } }, ["unqualified y t.Opts.y"]],
    ["a flag of two methods", { proto: rpc(), protocol: calls }, { proto: rpc("", "bool y = 2;"), words: { y: ["Req.y"] } }, ["unqualified y t.Req.y"]],
    ["a deliberate any", { proto: cmd() }, { proto: cmd("bool dry = 3;"), words: { dry: [any("Cmd.dry")] } }, []],
    ["a number is no flag", { proto: cmd() }, { proto: cmd("int32 n = 3;"), words: { n: ["Cmd.n"] } }, []],
    ["a flag under one arm, even in a batch", { proto: "message A {} message Cmd { oneof o { A a = 1; Cmd inner = 2; } }" }, { proto: "message A { bool y = 1; } message Cmd { oneof o { A a = 1; Cmd inner = 2; } }", words: { y: ["A.y"] } }, []],
  ],
  undecided: [
    ["an agent is silent on a word", base, { agents: { sim: { announces: [] } } }, ["undecided lxc"]],
    ["it declines one, and ignores a retired one", { ...base, words: { lxc, old: retired } }, { agents: { sim: { declines: { lxc: "It has no containers." } } } }, []],
  ],
  exception: [
    ["a field and a value are renamed", base, { proto: cmd().replace("force", "hard").replace("VM", "QEMU") }, ["exception", "exception t.Cmd.hard"]],
    ["a method is dropped", { proto: rpc("rpc Del(Req) returns (Res);"), protocol: calls }, { proto: rpc() }, ["exception"]],
    ["a root is dropped", { proto: nested(), protocol: { sends: ["Cmd", "Env"] } }, { protocol: { sends: ["Cmd"] } }, ["exception"]],
    ["a harmless list grows", hinted, { harmless: [only("Cmd.force", "start", "stop", "read")] }, ["exception t.Cmd.force"]],
    ["a merge extends a harmless entry", { proto: split.replace("B { bool x = 1; }", "B {}"), harmless: ["Opts.x"] }, { proto: shared }, ["exception t.Opts.x"]],
    ["a harmless entry follows a split", { proto: shared, harmless: ["Opts.x"] }, { proto: split, harmless: ["Opts.x", "B.x"] }, []],
  ],
};
