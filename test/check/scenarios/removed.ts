import { only } from "../../support/projects.js";
import { base, CT, cmd, lxc, retired } from "./protocols.js";

export const removed = [
  {
    name: "a word is deleted",
    before: base,
    after: { words: {} },
    finds: [["removed lxc", "capabilities.yaml:5 | words: {}"]],
  },
  {
    name: "one word is deleted, and another narrowed at the same use",
    before: { ...base, words: { lxc, read: [only(CT, "read")] } },
    after: { words: { lxc: [only(CT, "start")] } },
    finds: [
      ["removed read", "capabilities.yaml:5 | words:"],
      ["narrowed lxc t.Cmd.kind = CT", "capabilities.yaml:9 | covers:"],
    ],
  },
  {
    name: "a word is renamed",
    before: base,
    after: { words: { ct: { covers: lxc, means: "It does lxc." } } },
    finds: [["removed lxc", "capabilities.yaml:6 | ct:"]],
  },
  {
    name: "a retired word is deleted",
    before: { proto: cmd(), words: { lxc: retired } },
    after: { words: {} },
    finds: [["removed lxc", "capabilities.yaml:5 | words: {}"]],
  },
  {
    name: "a retired word's covers name what is gone",
    before: { proto: cmd(), words: { lxc: retired } },
    after: { words: { lxc: { ...retired, covers: ["Gone.field"] } } },
    finds: [],
  },
];
