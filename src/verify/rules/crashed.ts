import { listed } from "../../base/phrases.js";
import type { Rule } from "../../check/rules/rule.js";
import { entriesByUse } from "../../contract/contract.js";
import { useKey } from "../../contract/uses.js";
import type { Verification } from "../results.js";
import { evidence, lastOutput } from "./evidence.js";

export const crashed: Rule<Verification> = {
  id: "crashed",
  severity: "error",
  title: "A message that the gate allows crashes or hangs the build",
  explanation: `The platform may send this message to every agent of this build, and it takes the agent down or gets no answer.

Fix the handler, so that it answers, if only with an error. If the build rightly has nothing to say, its adapter must print \`capword done\`.

It is a note if the baseline does the same, since the fleet has that fault already. A crash and a hang are not the same. It is found by probes, so it needs \`--baseline\`. An example that crashes is \`unkept\`.

A probe must crash or hang the build twice running. One that the gate would refuse for the baseline goes to the new build alone, and those take at most a quarter of \`--probes\`. A crash on such a probe is an error, unless both builds also crash without the part that needs the new word.

Crashes are one finding if their stacks have the same top frame or, with no stack, if their logs are the same. Hangs, and crashes with no logs, are one finding if the same flag or command causes them.`,

  example: {
    story:
      "A handler starts to throw on a flag that it used to ignore. The released agent is the baseline.",
    edits: {
      "agent.mjs": `
   if (force && stop) return "forced";
+  if (force && inspect) throw new Error("Nothing to force.");`,
    },
    finds: "agent 1.4.0 crashes on { force: true, inspect: {} }.",
  },

  find: ({ agent, hello, baseline, crashes }, { contract, sources }) =>
    crashes.map(({ sent, answer, isHang, isOld, use, others, logs, baseline: old }) => {
      const [named] = entriesByUse(contract).get(useKey(use)) ?? [];
      const verb = isHang ? "hangs" : "crashes";
      return {
        severity: isOld ? "note" : "error",
        place: named ? sources.entry(named.entry) : sources.registry("words"),
        word: named?.word,
        use,
        what: `${agent.name} ${hello.version} ${verb} on ${sent}.`,
        fails: "loud",
        consequence: [
          `it ${answer}.`,
          ...evidence([], logs),
          ...(others.length > 0 ? [`It also ${verb} on ${listed(others, "and", 3)}.`] : []),
          ...(old
            ? [
                `The baseline, ${baseline?.version}, ${old.isHang ? "hangs" : "crashes"} on it ${isOld ? "too" : "instead"}.`,
                ...lastOutput("The baseline's", old.logs),
              ]
            : []),
        ].join("\n"),
        advice: `Fix the build: the gate would send it this.${isHang ? ' If it has nothing to say, have the adapter print "capword done".' : ""}`,
      };
    }),
};
