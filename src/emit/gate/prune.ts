// Drops what lowering made and then had no need of: functions that nothing calls, and locals that
// nothing reads. Some languages warn of those, and Go refuses such a local.

import { indexBy, known } from "../../base/collections.js";
import type { Expression, GateFunction, Name, Program, Statement } from "./program.js";

type Part = Statement | Expression;

/** The parts directly inside a part, but for a variable that it only assigns. */
function inside(part: Exclude<Part, string | number | boolean>): Part[] {
  switch (part.kind) {
    case "call":
      return part.args;
    case "let":
    case "const":
    case "set":
      return [part.value ?? ""];
    case "if":
      return [part.test, ...part.body, ...(part.otherwise ?? [])];
    case "while":
      return [part.test, ...part.body];
    case "switch":
      return [part.on, ...part.cases.flatMap(({ body }) => body), ...(part.otherwise ?? [])];
    case "not":
      return [part.of];
    case "and":
    case "or":
    case "first":
      return part.of;
    case "compare":
      return [part.left];
    default:
      return [];
  }
}

function namesIn(parts: Part[], kinds: string[], names = new Set<Name>()): Set<Name> {
  for (const part of parts) {
    if (typeof part !== "object") continue;
    if ("name" in part && kinds.includes(part.kind)) names.add(part.name);
    namesIn(inside(part), kinds, names);
  }
  return names;
}

/** Whether any function needs or forgets a word. None does if no word covers anything. */
export function namesWords({ functions }: Program): boolean {
  return functions.some((each) => "body" in each && namesIn(each.body, ["word"]).size > 0);
}

function without(unread: Set<Name>, statements: Statement[]): Statement[] {
  return statements.flatMap((part): Statement | [] => {
    switch (part.kind) {
      case "let":
      case "const":
        return unread.has(part.name) ? [] : part;
      case "set":
      case "increment":
        return part.target.kind === "local" && unread.has(part.target.name) ? [] : part;
      case "while":
        return { ...part, body: without(unread, part.body) };
      case "if": {
        const body = without(unread, part.body);
        const otherwise = part.otherwise && without(unread, part.otherwise);
        return body.length > 0 || otherwise ? { ...part, body, otherwise } : [];
      }
      case "switch": {
        const otherwise = part.otherwise && without(unread, part.otherwise);
        const cases = part.cases
          .map((each) => ({ ...each, body: without(unread, each.body) }))
          .filter(({ body }) => body.length > 0 || otherwise);
        return cases.length > 0 ? { ...part, cases, otherwise } : [];
      }
      default:
        return part;
    }
  });
}

/** A condition's answer is not read where the entry is harmless whether or not it holds. */
function withoutUnread(body: Statement[]): Statement[] {
  const read = namesIn(body, ["local"]);
  const unread = [...namesIn(body, ["let", "const"])].filter((name) => !read.has(name));
  return unread.length > 0 ? withoutUnread(without(new Set(unread), body)) : body;
}

/** A message may be read without its function, as a mask is whose paths are judged. */
export function pruned(functions: GateFunction[]): GateFunction[] {
  const byName = indexBy(functions, ({ name }) => name);
  const called = new Set(["dispatch_sent", "dispatch_received"]);
  for (const name of called) {
    const each = known(byName, name);
    if ("body" in each) namesIn(each.body, ["run", "function"], called);
    else for (const { read } of each.row) if (read) called.add(read);
  }
  return functions
    .filter(({ name }) => called.has(name))
    .map((each) => ("body" in each ? { ...each, body: withoutUnread(each.body) } : each));
}
