// What the gate's template is given: the project's data, and the runtime's own source.
import { gateData } from "../../gate/data.js";
import announcements from "../../gate/runtime/announcements.ts?raw";
import api from "../../gate/runtime/api.ts?raw";
import caveats from "../../gate/runtime/caveats.ts?raw";
import cuts from "../../gate/runtime/cuts.ts?raw";
import dash from "../../gate/runtime/dash.ts?raw";
import decide from "../../gate/runtime/decide.ts?raw";
import elements from "../../gate/runtime/elements.ts?raw";
import examine from "../../gate/runtime/examine.ts?raw";
import explain from "../../gate/runtime/explain.ts?raw";
import facts from "../../gate/runtime/facts.ts?raw";
import frames from "../../gate/runtime/frames.ts?raw";
import globs from "../../gate/runtime/globs.ts?raw";
import held from "../../gate/runtime/held.ts?raw";
import judge from "../../gate/runtime/judge.ts?raw";
import lookup from "../../gate/runtime/lookup.ts?raw";
import marks from "../../gate/runtime/marks.ts?raw";
import match from "../../gate/runtime/match.ts?raw";
import needs from "../../gate/runtime/needs.ts?raw";
import nodes from "../../gate/runtime/nodes.ts?raw";
import notes from "../../gate/runtime/notes.ts?raw";
import patterns from "../../gate/runtime/patterns.ts?raw";
import peer from "../../gate/runtime/peer.ts?raw";
import readEntries from "../../gate/runtime/read-entries.ts?raw";
import readProtocol from "../../gate/runtime/read-protocol.ts?raw";
import readTests from "../../gate/runtime/read-tests.ts?raw";
import readTypes from "../../gate/runtime/read-types.ts?raw";
import recall from "../../gate/runtime/recall.ts?raw";
import sieves from "../../gate/runtime/sieves.ts?raw";
import signs from "../../gate/runtime/signs.ts?raw";
import skim from "../../gate/runtime/skim.ts?raw";
import standing from "../../gate/runtime/standing.ts?raw";
import steps from "../../gate/runtime/steps.ts?raw";
import versions from "../../gate/runtime/versions.ts?raw";
import walk from "../../gate/runtime/walk.ts?raw";
import watch from "../../gate/runtime/watch.ts?raw";
import wire from "../../gate/runtime/wire.ts?raw";
import { type Contract, contractsIn, liveWords } from "../../model/contract.js";
import type { Project } from "../../model/project.js";
import { rootName, rootsOf } from "../../model/reach.js";
import { header } from "../constants.js";

export interface GateView {
  header: string;
  words: string[];
  roots: string[];
  data: string;
  api: string;
  runtime: string;
}

/** Each part comes after those whose constants it reads as it loads. */
const RUNTIME = [
  peer,
  needs,
  announcements,
  judge,
  explain,
  caveats,
  versions,
  wire,
  walk,
  frames,
  standing,
  skim,
  dash,
  notes,
  watch,
  signs,
  sieves,
  cuts,
  recall,
  held,
  marks,
  decide,
  examine,
  match,
  elements,
  nodes,
  facts,
  readTypes,
  readProtocol,
  readEntries,
  readTests,
  patterns,
  globs,
  steps,
  lookup,
];

function withoutImports(source: string): string {
  return source
    .replaceAll("\r\n", "\n")
    .replace(/^import [^;]+;\n/gm, "")
    .trim();
}

function sentRootNames(contract: Contract): string[] {
  const roots = contractsIn(contract).flatMap(rootsOf);
  return [...new Set(roots.filter(({ sent }) => sent).map(rootName))].sort();
}

export function gateView(project: Project): GateView {
  return {
    header: header(project),
    words: contractsIn(project.contract)
      .flatMap(liveWords)
      .map(({ name }) => name),
    roots: sentRootNames(project.contract),
    data: gateData(project.contract),
    // In the one file, the API's types know the registry's words.
    api: withoutImports(api).replaceAll("W extends string = string", "W extends string = Word"),
    runtime: RUNTIME.map(withoutImports)
      .join("\n\n")
      .replace(/^export /gm, ""),
  };
}
