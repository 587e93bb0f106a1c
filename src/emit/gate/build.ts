// Short ways to write the parts of a program.
import type {
  Call,
  Expression,
  Name,
  Operator,
  ReaderMethod,
  Statement,
  SwitchCase,
  ValueMethod,
  Variable,
  Wire,
} from "./program.js";

export function reader(method: ReaderMethod, ...args: Expression[]): Call {
  return { kind: "call", on: "reader", method, args };
}

export function value(method: ValueMethod, ...args: Expression[]): Call {
  return { kind: "call", on: "value", method, args };
}

export function wire(name: Wire): Expression {
  return { kind: "wire", wire: name };
}

export function bytes(text: string): Expression {
  return { kind: "bytes", text };
}

export function functionNamed(name: Name): Expression {
  return { kind: "function", name };
}

export function set(target: Variable, to: Expression): Statement {
  return { kind: "set", target, value: to };
}

export function setType(name: string): Statement {
  return set({ kind: "reader", name: "type" }, name);
}

export function compare(
  left: Expression,
  operator: Operator,
  right: string | number | bigint,
): Expression {
  return { kind: "compare", left, operator, right };
}

export function not(of: Expression): Expression {
  if (typeof of === "boolean") return !of;
  return typeof of === "object" && of.kind === "not" ? of.of : { kind: "not", of };
}

/** `decisive` is the value that settles the whole. Its opposite adds nothing. */
function joined(kind: "and" | "or", decisive: boolean, all: Expression[]): Expression {
  if (all.includes(decisive)) return decisive;
  const of = all
    .filter((each) => each !== !decisive)
    .flatMap((each) => (typeof each === "object" && each.kind === kind ? each.of : each));
  return of.length > 1 ? { kind, of } : (of[0] ?? !decisive);
}

export function and(...all: Expression[]): Expression {
  return joined("and", false, all);
}

export function or(...all: Expression[]): Expression {
  return joined("or", true, all);
}

/** An `if`, unless it would be empty or its test is settled. One that holds only another joins it. */
export function when(test: Expression, body: Statement[]): Statement[] {
  if (test === false || body.length === 0) return [];
  if (test === true) return body;
  const [only, more] = body;
  if (only?.kind === "if" && !only.otherwise && !more) return when(and(test, only.test), only.body);
  return [{ kind: "if", test, body }];
}

/** A `switch`, or an `if` where one label is all that it has. */
export function choose(on: Expression, cases: SwitchCase[], otherwise?: Statement[]): Statement[] {
  const needed = otherwise ? cases : cases.filter(({ body }) => body.length > 0);
  const [first, second] = needed;
  if (!first) return otherwise ?? [];
  const [label, another] = first.labels;
  if (otherwise || second || another !== undefined || label === undefined)
    return [{ kind: "switch", on, cases: needed, otherwise }];
  return when(compare(on, "=", label), first.body);
}

/** Gives out names. An inner scope's differ from those of the scope around it. */
export interface Namer {
  name(...parts: string[]): Name;
  has(key: string): boolean;
}

const SIGNS: Record<string, string> = {
  "!=": "not",
  "<": "below",
  "<=": "at most",
  ">": "above",
  ">=": "at least",
  "~": "like",
};

/** Enough to tell a name's meaning, where a part is a long string of the user's. */
const MAX_WORDS = 10;

export function scope(outer?: Namer): Namer {
  const taken = new Set<string>();
  const has = (key: string): boolean => taken.has(key) || outer?.has(key) === true;
  return {
    has,
    name(...parts) {
      const words = parts
        .join(" ")
        .replace(/ ([!<>]=|[<>~]) /g, (_, sign: string) => ` ${SIGNS[sign]} `)
        .replace(/([a-z\d])([A-Z])/g, "$1 $2")
        .toLowerCase()
        .match(/[a-z\d]+/g);
      const wanted = `${words?.slice(0, MAX_WORDS).join("_")}`.replace(/^(?=\d)/, "n");
      let name = wanted;
      for (let count = 2; has(name.replaceAll("_", "")); count++) name = `${wanted}_${count}`;
      taken.add(name.replaceAll("_", ""));
      return name;
    },
  };
}
