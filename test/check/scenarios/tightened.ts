import { only } from "../../support/projects.js";
import {
  base,
  CT,
  calls,
  cmd,
  embedding,
  envelope,
  hinted,
  lxc,
  reply,
  rpc,
  split,
  strings,
} from "./protocols.js";

export const tightened = [
  {
    name: "a new word takes an old arm",
    before: base,
    after: { words: { lxc, read: ["Cmd.read"] } },
    finds: [["tightened read t.Cmd.read", "capabilities.yaml:18 | - Cmd.read"]],
  },
  {
    name: "a new word takes a released word's command",
    before: base,
    after: { words: { lxc, again: [only(CT, "stop", "read")] } },
    finds: [["tightened again t.Cmd.kind = CT", "capabilities.yaml:18 | - use: Cmd.kind = CT"]],
  },
  {
    name: "a new word's list closes an old flag's other commands",
    before: { proto: cmd() },
    after: {
      proto: cmd("", "Nil wipe = 13;"),
      words: { wipe: ["Cmd.wipe", only("Cmd.force", "wipe")] },
    },
    finds: [["tightened wipe t.Cmd.force", "capabilities.yaml:11 | - use: Cmd.force"]],
  },
  {
    name: "a harmless list is added",
    before: { proto: cmd() },
    after: hinted,
    finds: [
      ["tightened t.Cmd.force", "capabilities.yaml:7 | - use: Cmd.force"],
      ["exception t.Cmd.force", "capabilities.yaml:7 | - use: Cmd.force"],
    ],
  },
  {
    name: "a harmless list is shortened",
    before: hinted,
    after: { harmless: [only("Cmd.force", "start")] },
    finds: [["tightened t.Cmd.force", "capabilities.yaml:7 | - use: Cmd.force"]],
  },
  {
    name: "a new word takes a released word's strings",
    before: { proto: strings, words: { oci: ['Cmd.url = "oci://v2*"'] } },
    after: { words: { oci: ['Cmd.url = "oci://v2*"'], all: ['Cmd.url = "oci*"'] } },
    finds: [['tightened all t.Cmd.url = "oci*"', 'capabilities.yaml:15 | - Cmd.url = "oci*"']],
  },
  {
    name: "a new word takes a method's flag",
    before: { proto: rpc(), protocol: calls },
    after: { words: { dry: [only("Req.dry", "Api.Put")] } },
    finds: [["tightened dry t.Req.dry", "capabilities.yaml:10 | - use: Req.dry"]],
  },
  {
    name: "a new word takes a use in newly embedded bytes",
    before: { proto: envelope() },
    after: { protocol: embedding, words: { x: ["Op.x"] }, harmless: ["Cmd.def"] },
    finds: [
      ["tightened x t.Op.x", "capabilities.yaml:12 | - Op.x"],
      ["exception t.Cmd.def", "capabilities.yaml:14 | - use: Cmd.def"],
      ["exception t.Cmd.def", "t.proto:7 | repeated bytes def = 1;"],
    ],
  },
  {
    name: "tightens says why",
    before: base,
    after: {
      words: { lxc, safe: { covers: [only("Cmd.force", "stop")], tightens: "It loses data." } },
    },
    finds: [["exception safe", "capabilities.yaml:21 | tightens: It loses data."]],
  },
  {
    name: "a new string and a new key",
    before: { proto: strings },
    after: { words: { git: ['Cmd.url = "git://*"', 'Cmd.attrs["git.*"]'] } },
    finds: [
      ['exception git t.Cmd.url = "git://*"', 'capabilities.yaml:10 | - Cmd.url = "git://*"'],
      ['exception git t.Cmd.attrs["git.*"]', 'capabilities.yaml:11 | - Cmd.attrs["git.*"]'],
    ],
  },
  {
    name: "an old flag stays open beside a new arm's word",
    before: { proto: cmd() },
    after: {
      proto: cmd("", "Nil wipe = 13;"),
      words: { wipe: ["Cmd.wipe", only("Cmd.force", "wipe")] },
      harmless: ["Cmd.force"],
    },
    finds: [["exception t.Cmd.force", "capabilities.yaml:15 | - use: Cmd.force"]],
  },
  {
    name: "the use lies only under a closed arm",
    before: { proto: split, harmless: [only("Cmd.b")] },
    after: { words: { x: ["B.x"] } },
    finds: [],
  },
  {
    name: "a new word takes a reply's field",
    before: reply("int32 n = 2;"),
    after: { words: { n: ["Reply.n"] } },
    finds: [],
  },
];
