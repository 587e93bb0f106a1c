// The Rust gate: the project's data, the same as tables, and the runtime's own source.
import template from "../../../templates/gate.rs.hbs";
import { type Fact, readFacts, withKey } from "../../gate/runtime/facts.js";
import api from "../../gate/rust/api.rs?raw";
import caveats from "../../gate/rust/caveats.rs?raw";
import checked from "../../gate/rust/checked.rs?raw";
import decide from "../../gate/rust/decide.rs?raw";
import elements from "../../gate/rust/elements.rs?raw";
import explain from "../../gate/rust/explain.rs?raw";
import frame from "../../gate/rust/frame.rs?raw";
import judge from "../../gate/rust/judge.rs?raw";
import nodes from "../../gate/rust/nodes.rs?raw";
import plan from "../../gate/rust/plan.rs?raw";
import rule from "../../gate/rust/rule.rs?raw";
import skim from "../../gate/rust/skim.rs?raw";
import step from "../../gate/rust/step.rs?raw";
import versions from "../../gate/rust/versions.rs?raw";
import walk from "../../gate/rust/walk.rs?raw";
import wire from "../../gate/rust/wire.rs?raw";
import { tablesOf } from "./tables/index.js";
import { readRoots } from "./tables/roots.js";
import { variantsOf } from "./variants.js";

/** The parts share one namespace, so each goes into the file as it is. */
const RUNTIME = [
  api,
  checked,
  judge,
  skim,
  step,
  plan,
  rule,
  walk,
  decide,
  frame,
  elements,
  explain,
  caveats,
  versions,
  wire,
  nodes,
];

function wordEnum(type: string, announcer: string, facts: Fact[]) {
  return {
    type,
    summary: `Any word that ${announcer} may announce, and that is not retired.`,
    asText: "The word as it is announced.",
    error: "UnknownWord",
    variants: variantsOf(withKey(facts, "word").flatMap(({ terms }) => terms)),
    hasReverse: false,
  };
}

function rootEnum(facts: Fact[]) {
  const names = new Set(readRoots(facts).all.map(({ name }) => name));
  return {
    type: "Root",
    summary: "A message that is sent, or a method that is called.",
    asText: "The message's full name, or the method's path.",
    error: "UnknownRoot",
    variants: variantsOf([...names].sort()),
    hasReverse: false,
  };
}

export function rustGate(header: string, data: string): string {
  const facts = readFacts(data);
  const [reverse] = withKey(facts, "reverse");
  const { text, flagSets, answers } = tablesOf(facts);
  return template({
    header,
    data,
    enums: [
      { ...wordEnum("Word", "an agent", facts), hasReverse: !!reverse },
      ...(reverse ? [wordEnum("ReverseWord", "a platform", reverse.under)] : []),
      rootEnum([...facts, ...(reverse?.under ?? [])]),
    ],
    flagSets,
    answers,
    tables: text.replace(/^/gm, "    "),
    runtime: RUNTIME.map((source) => source.replaceAll("\r\n", "\n").trim()).join("\n\n"),
  });
}
