import { base, cmd, lxc, provisional, retired } from "./protocols.js";

export const revived = [
  {
    name: "a retired word is back",
    before: { proto: cmd(), words: { lxc: retired } },
    after: base,
    finds: [["revived lxc", "capabilities.yaml:6 | lxc:"]],
  },
  {
    name: "a released word becomes provisional",
    before: base,
    after: { words: { lxc: provisional(lxc) } },
    finds: [["revived lxc", "capabilities.yaml:14 | provisional: true"]],
  },
  {
    name: "a new word is provisional",
    before: base,
    after: { words: { lxc, p: provisional(["Cmd.read"]) } },
    finds: [["revived p", "capabilities.yaml:19 | provisional: true"]],
  },
  {
    name: "a provisional word is worked out and dropped",
    before: { proto: cmd(), words: { lxc: provisional(["Cmd.read"]) } },
    after: { words: { lxc: { covers: lxc, means: "Now we know." } } },
    finds: [
      ["exception lxc", "capabilities.yaml:7 | means: Now we know."],
      ["exception lxc t.Cmd.read", "capabilities.yaml:9 | covers:"],
      ["exception lxc t.Cmd.kind = CT", "capabilities.yaml:10 | - use: Cmd.kind = CT"],
    ],
  },
];
