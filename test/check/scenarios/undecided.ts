import { base, lxc, retired } from "./protocols.js";

export const undecided = [
  {
    name: "an agent is silent on a word",
    before: base,
    after: { agents: { sim: { announces: [] } } },
    finds: [["undecided lxc", "capabilities.yaml:16 | sim:"]],
  },
  {
    name: "it declines one, and ignores a retired one",
    before: { ...base, words: { lxc, old: retired } },
    after: { agents: { sim: { declines: { lxc: "It has no containers." } } } },
    finds: [],
  },
];
