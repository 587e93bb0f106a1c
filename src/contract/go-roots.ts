// The names of the Go gate's constants for its roots.
import { groupBy } from "../base/collections.js";
import { capitalised } from "../base/phrases.js";
import type { Contract } from "./contract.js";
import { rootName, rootsOf } from "./reach.js";
import { lastName } from "./types.js";

/** `a.v1.Cmd` is `RootCmd`, and `/a.v1.Agent/Run` is `RootAgentRun`. */
function short(root: string): string {
  return `Root${lastName(root).split(/[/_]/).map(capitalised).join("")}`;
}

/** `a.v1.Cmd` is `Root_a_v1_Cmd`. No two roots share one, as no name in a proto starts with a digit. */
function spelledOut(root: string): string {
  return `Root_${root.replaceAll("_", "_0").replaceAll("/", "_1").replaceAll(".", "_")}`;
}

/** Each name that a root goes by → its constant. Those that would share one are spelled out. */
export function goRootConstants(directions: Contract[]): Map<string, string> {
  const names = directions
    .flatMap((contract) => rootsOf(contract))
    .flatMap((root) => (root.sent ? [rootName(root)] : [rootName(root), root.type]));
  const roots = [...new Set(names)].sort();
  const sharing = groupBy(roots, short);
  const isFree = (root: string): boolean => sharing.get(short(root))?.length === 1;
  return new Map(roots.map((root) => [root, isFree(root) ? short(root) : spelledOut(root)]));
}
