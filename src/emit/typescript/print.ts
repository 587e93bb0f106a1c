// Prints a gate's program as TypeScript, in the layout that Prettier would give it.
import { camel, logic, NOTES } from "../gate/printing.js";
import type {
  Call,
  Caveat,
  Expression,
  GateFunction,
  GateWord,
  Program,
  RowField,
  Statement,
} from "../gate/program.js";
import { typescriptString as quoted } from "./syntax.js";

function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

const IDENTIFIER = /^[A-Za-z_]\w*$/;

function expression(part: Expression): string {
  if (typeof part !== "object") return typeof part === "string" ? quoted(part) : String(part);
  switch (part.kind) {
    case "local":
      return camel(part.name);
    case "around":
      return `around.${camel(part.name)}`;
    case "reader":
      return `r.${part.name}`;
    case "call":
      return call(part);
    case "bytes":
      return quoted(String.fromCharCode(...new TextEncoder().encode(part.text)));
    case "wire":
      return part.wire;
    case "word":
      return IDENTIFIER.test(part.name) ? `WORDS.${part.name}` : `WORDS[${quoted(part.name)}]`;
    case "function":
      return camel(part.name);
    case "not":
    case "and":
    case "or":
      return logic(part, expression);
    case "first":
      return part.of.map(expression).join(" || ");
    case "compare":
      return comparison(part);
  }
}

function call({ on, method, args }: Call): string {
  return `${on === "reader" ? "r" : `r.${on}`}.${camel(method)}(${args.map(expression).join(", ")})`;
}

function comparison({ left, operator, right }: Extract<Expression, { kind: "compare" }>): string {
  const sign = { "=": "===", "!=": "!==" }[operator as string] ?? operator;
  if (typeof right !== "bigint") return `${expression(left)} ${sign} ${expression(right)}`;
  if (Number.isSafeInteger(Number(right))) return `${expression(left)} ${sign} ${right}`;
  const isSigned = typeof left === "object" && left.kind === "call" && left.method === "int64";
  return `r.value.exact(${isSigned}) ${sign} BigInt("${right}")`;
}

function statements(all: Statement[]): string[] {
  return all.flatMap(statement);
}

function statement(part: Statement): string[] {
  switch (part.kind) {
    case "call":
      return [`${call(part)};`];
    case "let":
      return part.value === undefined
        ? [`let ${camel(part.name)}: Set<string> | undefined;`]
        : [`let ${camel(part.name)} = ${expression(part.value)};`];
    case "const":
      return [`const ${camel(part.name)} = ${expression(part.value)};`];
    case "set":
      return [`${expression(part.target)} = ${expression(part.value)};`];
    case "increment":
      return [`${expression(part.target)}++;`];
    case "run":
      return [`${camel(part.name)}(r);`];
    case "while":
      return block(`while (${expression(part.test)})`, part.body);
    case "if": {
      const head = `if (${expression(part.test)})`;
      if (!part.otherwise) return block(head, part.body);
      const [first = "", ...rest] = statements(part.otherwise);
      const isChain = part.otherwise.length === 1 && first.startsWith("if ") && rest.length > 0;
      const tail = isChain
        ? [`} else ${first}`, ...rest]
        : ["} else {", ...indent([first, ...rest]), "}"];
      return [`${head} {`, ...indent(statements(part.body)), ...tail];
    }
    case "switch": {
      const cases = part.cases.flatMap(({ labels, comment, body }) =>
        clause(
          labels.map((label) => `case ${expression(label)}:`),
          body,
          ["break;"],
          comment,
        ),
      );
      const otherwise = part.otherwise ? clause(["default:"], part.otherwise, []) : [];
      return [`switch (${expression(part.on)}) {`, ...indent([...cases, ...otherwise]), "}"];
    }
  }
}

/** A short body shares its head's line. */
function block(head: string, body: Statement[]): string[] {
  const lines = statements(body);
  const joined = `${head} ${lines[0]}`;
  const isShort = lines.length === 1 && !/^(if|while) /.test(`${lines[0]}`) && joined.length <= 72;
  return isShort ? [joined] : [`${head} {`, ...indent(lines), "}"];
}

function clause(labels: string[], body: Statement[], end: string[], comment?: string): string[] {
  const [others, last] = [labels.slice(0, -1), labels.at(-1)];
  const lines = indent([...statements(body), ...end]);
  const note = comment === undefined ? [] : [`// ${comment}`];
  return body.some(({ kind }) => kind === "let")
    ? [...others, `${last} {`, ...indent(note), ...lines, "}"]
    : [...others, [last, ...note].join(" "), ...lines];
}

function object(members: Record<string, string | undefined>): string {
  const pairs = Object.entries(members).flatMap(([key, text]) => (text ? `${key}: ${text}` : []));
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}

function rowField({ name, wire, isList, key, once, values, read }: RowField): string {
  return object({
    name: (key ?? values) && quoted(name),
    key,
    wire,
    isList: isList && "true",
    once: once?.toString(),
    values: values && `[${values.join(", ")}]`,
    read: read && camel(read),
  });
}

function caveat({ why, spans }: Caveat): string {
  const pairs = spans.map(
    ({ from, below }) => `[${[from, below ?? []].flat().map(quoted).join(", ")}]`,
  );
  return object({ why: quoted(why), spans: `[${pairs.join(", ")}]` });
}

function word({ name, since, broken, conditional }: GateWord): string {
  const args = [
    `[${broken.map(caveat).join(", ")}]`,
    conditional ? caveat(conditional) : [],
  ].flat();
  const causeFor = broken.length > 0 || conditional ? `caveats(${args.join(", ")})` : undefined;
  return `${quoted(name)}: ${object({ since: since && quoted(since), causeFor })},`;
}

function printOldest(oldest: NonNullable<Program["oldest"]>, words: GateWord[]): string {
  const names = words.flatMap(({ name, isReverse }) => (isReverse ? quoted(name) : []));
  return [
    `/** ${NOTES.oldest} */`,
    `const OLDEST_AGENT = ${quoted(oldest.agent)};`,
    `const OLDEST_PLATFORM = ${quoted(oldest.platform)};`,
    `const PLATFORM_WORDS: string[] = [${names.join(", ")}];`,
  ].join("\n");
}

function printFunction(each: GateFunction & { body: Statement[] }, start: string[]): string {
  const body = indent([...start, ...statements(each.body)]);
  return [`function ${camel(each.name)}(r: Reader): void {`, ...body, "}"].join("\n");
}

/** All that is particular to the project. */
export function printProtocol({ words, oldest, roots, around, functions }: Program): string {
  const union = (name: string, about: string, members: string[]): string =>
    [
      `/** ${about} */`,
      "// prettier-ignore",
      `export type ${name} = [`,
      ...indent(members.map((each) => `${quoted(each)},`)),
      "][number];",
    ].join("\n");
  const answers = around.map(
    ({ name, type, comment }) =>
      `${camel(name)}: ${type === "text" ? '""' : "false"}, // ${comment}`,
  );
  const rows = functions.flatMap((each) => {
    if (!("row" in each)) return [];
    const fields = object(
      Object.fromEntries(each.row.map((field) => [field.number, rowField(field)])),
    );
    return `${camel(each.name)}: Read = row(${quoted(each.type)}, () => (${fields}))`;
  });
  return [
    union(
      "Word",
      "Any word that is not retired.",
      words.map(({ name }) => name),
    ),
    union(
      "Root",
      "A sent message's full name, or the gRPC path of a method that is called.",
      roots,
    ),
    ["// prettier-ignore", "const WORDS = numbered({", ...indent(words.map(word)), "});"].join(
      "\n",
    ),
    ...(oldest ? [printOldest(oldest, words)] : []),
    ...(around.length > 0
      ? [
          `/** ${NOTES.around} */\n${["const nothingAround = () => ({", ...indent(answers), "});"].join("\n")}\nlet around = nothingAround();`,
        ]
      : []),
    ...functions.flatMap((each) => {
      const start =
        each.name === "dispatch_sent" && around.length > 0 ? ["around = nothingAround();"] : [];
      return "body" in each ? printFunction(each, start) : [];
    }),
    ...(rows.length > 0
      ? [[`// ${NOTES.rows}`, ...rows.map((each) => `const ${each};`)].join("\n")]
      : []),
  ].join("\n\n");
}
