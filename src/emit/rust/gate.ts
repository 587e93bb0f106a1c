// The Rust gate: the project's data, the same as tables, and the runtime's own source.
import template from "../../../templates/gate.rs.hbs";
import { type Fact, readFacts, withKey } from "../../gate/runtime/facts.js";
import api from "../../gate/rust/api.rs?raw";
import decide from "../../gate/rust/decide.rs?raw";
import elements from "../../gate/rust/elements.rs?raw";
import explain from "../../gate/rust/explain.rs?raw";
import frame from "../../gate/rust/frame.rs?raw";
import judge from "../../gate/rust/judge.rs?raw";
import nodes from "../../gate/rust/nodes.rs?raw";
import skim from "../../gate/rust/skim.rs?raw";
import walk from "../../gate/rust/walk.rs?raw";
import wire from "../../gate/rust/wire.rs?raw";
import { tablesOf } from "./tables/index.js";
import { variantsOf } from "./variants.js";

/** The parts share one namespace, so each goes into the file as it is. */
const RUNTIME = [api, judge, skim, walk, decide, frame, elements, explain, wire, nodes];

export function rustGate(header: string, data: string): string {
  const facts = readFacts(data);
  const [reverse] = withKey(facts, "reverse");
  const wordsIn = (lines: Fact[]) =>
    variantsOf(withKey(lines, "word").flatMap(({ terms }) => terms));
  const { text, flagSets, answers } = tablesOf(facts);
  return template({
    header,
    data,
    enums: [
      { type: "Word", announcer: "an agent", words: wordsIn(facts), hasReverse: !!reverse },
      reverse && {
        type: "ReverseWord",
        announcer: "a platform",
        words: wordsIn(reverse.under),
        hasReverse: false,
      },
    ].filter(Boolean),
    flagSets,
    answers,
    tables: text.replace(/^/gm, "    "),
    runtime: RUNTIME.map((source) => source.replaceAll("\r\n", "\n").trim()).join("\n\n"),
  });
}
