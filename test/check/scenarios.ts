// Pairs of projects, in a file for each rule. Each has cases that the rule finds, and near misses.
//
// `before` is released, in the terms of `filesOf`, and `after` holds the keys that then change.
// `finds` lists every finding as a pair: its rule, word and use, where it has them; and its file,
// its line and that line's text, once `laidOut` has given each declaration and key a line.
import { stringify } from "yaml";
import { filesOf } from "../support/projects.js";
import { exception } from "./scenarios/exception.js";
import { narrowed } from "./scenarios/narrowed.js";
import { redefined } from "./scenarios/redefined.js";
import { removed } from "./scenarios/removed.js";
import { revived } from "./scenarios/revived.js";
import { tightened } from "./scenarios/tightened.js";
import { undecided } from "./scenarios/undecided.js";
import { undeclared } from "./scenarios/undeclared.js";
import { unguarded } from "./scenarios/unguarded.js";
import { unqualified } from "./scenarios/unqualified.js";
import { widened } from "./scenarios/widened.js";
import { wireChanged } from "./scenarios/wire-changed.js";

export const SCENARIOS = {
  widened,
  undeclared,
  narrowed,
  tightened,
  redefined,
  removed,
  revived,
  unguarded,
  "wire-changed": wireChanged,
  unqualified,
  undecided,
  exception,
};

export function laidOut(spec) {
  const files = filesOf(spec);
  const registry = JSON.parse(files["capabilities.yaml"]);
  registry.harmless = registry.harmless.map(({ use, ...rest }) => ({ use, ...rest }));
  return {
    "capabilities.yaml": stringify(registry),
    "t.proto": files["t.proto"].trim().replace(/([;}]|\{(?!\}))\s*/g, "$1\n"),
  };
}
