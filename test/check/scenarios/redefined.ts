import { base, lxc } from "./protocols.js";

export const redefined = [
  {
    name: "means changes",
    before: base,
    after: { words: { lxc: { covers: lxc, means: "It does more." } } },
    finds: [["redefined lxc", "capabilities.yaml:7 | means: It does more."]],
  },
  {
    name: "an old reason does not serve twice",
    before: { ...base, words: { lxc: { covers: lxc, reworded: ["A typo."] } } },
    after: { words: { lxc: { covers: lxc, reworded: ["A typo."], means: "More." } } },
    finds: [["redefined lxc", "capabilities.yaml:7 | means: More."]],
  },
  {
    name: "a reason is deleted",
    before: { ...base, words: { lxc: { covers: lxc, reworded: ["A typo."] } } },
    after: base,
    finds: [["redefined lxc", "capabilities.yaml:6 | lxc:"]],
  },
  {
    name: "it is re-wrapped, and the free keys change",
    before: base,
    after: {
      words: {
        lxc: {
          covers: lxc,
          means: "It  does\nlxc.\n",
          why: "Other.",
          since: "2",
          constant: "CONTAINERS",
        },
      },
    },
    finds: [],
  },
  {
    name: "it is reworded",
    before: base,
    after: { words: { lxc: { covers: lxc, means: "It does LXC.", reworded: ["Capitals."] } } },
    finds: [["exception lxc", "capabilities.yaml:14 | reworded:"]],
  },
];
