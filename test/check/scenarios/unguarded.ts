import { base, cmd, lxc, retired } from "./protocols.js";

const RETIRED = ["exception lxc", "capabilities.yaml:9 | retired: Every agent has it."];
const UNGUARDED = ["unguarded lxc", RETIRED[1]];
const HANDED = ["exception t.Cmd.kind = CT", "capabilities.yaml:12 | - use: Cmd.kind = CT"];
const handed = { words: { lxc: retired }, harmless: lxc };

export const unguarded = [
  {
    name: "a word retires into harmless with no oldest",
    before: base,
    after: handed,
    finds: [UNGUARDED, RETIRED, HANDED],
  },
  {
    name: "oldest is a pre-release of its since",
    before: { ...base, oldest: "1.4.0-rc.1" },
    after: handed,
    finds: [UNGUARDED, RETIRED, HANDED],
  },
  {
    name: "since is lowered along with it",
    before: { ...base, words: { lxc: { covers: lxc, since: "1.10" } }, oldest: "1.9.0" },
    after: handed,
    finds: [UNGUARDED, RETIRED, HANDED],
  },
  {
    name: "oldest is raised along with it",
    before: base,
    after: { ...handed, oldest: "v1.4" },
    finds: [RETIRED, HANDED, ["exception", "capabilities.yaml:17 | oldest: v1.4"]],
  },
  {
    name: "oldest is lowered below a retired word",
    before: { proto: cmd(), words: { lxc: retired }, oldest: "1.5.0" },
    after: { oldest: "1.3.0" },
    finds: [
      ["unguarded lxc", "capabilities.yaml:12 | oldest: 1.3.0"],
      ["exception", "capabilities.yaml:12 | oldest: 1.3.0"],
    ],
  },
  {
    name: "oldest is lowered as far as the word",
    before: { proto: cmd(), words: { lxc: retired }, oldest: "1.5.0" },
    after: { oldest: "1.4.0" },
    finds: [["exception", "capabilities.yaml:12 | oldest: 1.4.0"]],
  },
  {
    name: "oldest is respelled",
    before: { ...base, oldest: "1.5.0" },
    after: { oldest: "v1.5" },
    finds: [],
  },
  {
    name: "a retired word leaves announces",
    before: { proto: cmd(), words: { lxc: retired }, agents: { sim: { announces: ["lxc"] } } },
    after: { agents: { sim: { announces: [] } } },
    finds: [["exception lxc", "capabilities.yaml:13 | sim:"]],
  },
];
