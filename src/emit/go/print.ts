// Prints a gate's program as Go, in the layout that gofmt would give it.
import { known, sortedBy } from "../../base/collections.js";
import { camel, logic, NOTES } from "../gate/printing.js";
import type {
  Caveat,
  Expression,
  GateFunction,
  GateWord,
  Program,
  RowField,
  Statement,
  Wire,
} from "../gate/program.js";
import { namesWords } from "../gate/prune.js";
import { goString as quoted } from "./syntax.js";

/** Each word's constant, which is its place in `knownWords`. */
type Constants = Map<string, string>;

const TYPES = { text: "string", bool: "bool", count: "int", keys: "keySet" };

function indent(lines: string[]): string[] {
  return lines.map((line) => `\t${line}`);
}

function braced(head: string, lines: string[]): string[] {
  return [`${head} {`, ...indent(lines), "}"];
}

function wireName(wire: Wire): string {
  return camel(`wire_${wire.toLowerCase()}`);
}

function expression(part: Expression, words: Constants): string {
  if (typeof part !== "object") return typeof part === "string" ? quoted(part) : String(part);
  const text = (each: Expression): string => expression(each, words);
  switch (part.kind) {
    case "local":
    case "function":
      return camel(part.name);
    case "around":
      return `r.around.${camel(part.name)}`;
    case "reader":
      return part.name === "type" ? "r.typeName" : "r.field";
    case "call": {
      const on = part.on === "reader" ? "r" : `r.${part.on}`;
      return `${on}.${camel(part.method)}(${part.args.map(text).join(", ")})`;
    }
    case "bytes":
      return quoted(part.text);
    case "wire":
      return wireName(part.wire);
    case "word":
      return known(words, part.name);
    case "not":
    case "and":
    case "or":
      return logic(part, text);
    case "first":
      return `cmp.Or(${part.of.map(text).join(", ")})`;
    case "compare": {
      const { left, operator, right } = part;
      const bound = typeof right === "string" ? quoted(right) : BigInt(right);
      return `${text(left)} ${operator === "=" ? "==" : operator} ${bound}`;
    }
  }
}

function statement(part: Statement, words: Constants): string[] {
  const text = (each: Expression): string => expression(each, words);
  const lines = (body: Statement[]): string[] => body.flatMap((each) => statement(each, words));
  switch (part.kind) {
    case "call":
      return [text(part)];
    case "let":
      return part.value
        ? [`${camel(part.name)} := ${text(part.value)}`]
        : [`var ${camel(part.name)} ${TYPES[part.type]}`];
    case "const":
      return [`${camel(part.name)} := ${text(part.value)}`];
    case "set":
      return [`${text(part.target)} = ${text(part.value)}`];
    case "increment":
      return [`${text(part.target)}++`];
    case "run":
      return [`${camel(part.name)}(r)`];
    case "while":
      return braced(`for ${text(part.test)}`, lines(part.body));
    case "if": {
      const then = braced(`if ${text(part.test)}`, lines(part.body));
      if (!part.otherwise) return then;
      const isChain = part.otherwise.length === 1 && part.otherwise[0]?.kind === "if";
      const otherwise = lines(part.otherwise);
      const [first, ...rest] = isChain ? otherwise : ["{", ...indent(otherwise), "}"];
      return [...then.slice(0, -1), `} else ${first}`, ...rest];
    }
    case "switch":
      return [
        `switch ${text(part.on)} {`,
        ...part.cases.flatMap(({ labels, comment, body }) => [
          `case ${labels.map(text).join(", ")}:${comment === undefined ? "" : ` // ${comment}`}`,
          ...indent(lines(body)),
        ]),
        ...(part.otherwise ? ["default:", ...indent(lines(part.otherwise))] : []),
        "}",
      ];
  }
}

/** On one line, where gofmt aligns nothing. It leaves out the members that have their zero. */
function literal(members: Record<string, string | number | boolean | undefined>): string {
  const pairs = Object.entries(members).flatMap(([key, text]) => (text ? `${key}: ${text}` : []));
  return `{${pairs.join(", ")}}`;
}

function rowField({ number, name, wire, isList, key, once, values, read }: RowField): string {
  return literal({
    number,
    name: (key ?? values) && quoted(name),
    isMap: key !== undefined,
    keyWire: key && wireName(key),
    wire: wireName(wire),
    isList,
    onceBit: once,
    values: values && `[]int32{${values.join(", ")}}`,
    contents: read && camel(read),
  });
}

function versions({ why, spans }: Caveat): string {
  const pairs = spans.map(({ from, below }) => `{${quoted(from)}, ${quoted(below ?? "")}}`);
  return literal({ why: quoted(why), spans: pairs.length > 0 && `[]span{${pairs.join(", ")}}` });
}

function knownWord(word: GateWord, { oldest }: Program): string {
  const { name, since, isReverse, broken, conditional } = word;
  return literal({
    name: quoted(name),
    since: since && quoted(since),
    isReverse: oldest && isReverse,
    broken: broken.length > 0 && `[]versions{${broken.map(versions).join(", ")}}`,
    conditional: conditional && `&versions${versions(conditional)}`,
  });
}

function wordTable(program: Program): string[][] {
  const words = sortedBy(program.words, ({ name }) => name);
  if (words.length === 0) return [["var knownWords []knownWord"]];
  const constants = words.map(({ id }, at) => `${camel(id)}${at === 0 ? " = iota" : ""}`);
  const places = ["// Their places in knownWords.", "const (", ...indent(constants), ")"];
  return [
    [
      "// The words of both directions, sorted.",
      "var knownWords = []knownWord{",
      ...indent(words.map((word) => `${knownWord(word, program)},`)),
      "}",
    ],
    // staticcheck minds a group of constants of which none is used.
    ...(namesWords(program) ? [places] : []),
  ];
}

/** A received root that announces nothing gets none, so that it cannot be given to `WordsOf`. */
function rootConstants({ roots, announcers }: Program, names: Map<string, string>): string[][] {
  const read = [...names].filter(([root]) => roots.includes(root) || announcers.includes(root));
  if (read.length === 0) return [];
  const width = Math.max(...read.map(([, name]) => name.length));
  const lines = read.map(([root, name]) => `${name.padEnd(width)} = ${quoted(root)}`);
  const comment = "// The roots that are sent, and those that announce words.";
  return [[comment, "const (", ...indent(lines), ")"]];
}

function oldestVersions({ oldest }: Program): string[][] {
  if (!oldest) return [];
  const values = `${quoted(oldest.agent)}, ${quoted(oldest.platform)}`;
  return [[`// ${NOTES.oldest}`, `const oldestAgent, oldestPlatform = ${values}`]];
}

function aroundType({ around }: Program): string[][] {
  const fields = around.flatMap(({ name, type, comment }) => [
    `// ${comment}`,
    `${camel(name)} ${TYPES[type]}`,
  ]);
  return fields.length > 0 ? [[`// ${NOTES.around}`, ...braced("type around struct", fields)]] : [];
}

function printFunction(each: GateFunction, words: Constants): string[] {
  const body =
    "row" in each
      ? [`r.row(${quoted(each.type)}, []rowField{${each.row.map(rowField).join(", ")}})`]
      : each.body.flatMap((part) => statement(part, words));
  return braced(`func ${camel(each.name)}(r *reader)`, body);
}

/** All that is particular to the project. */
export function printProtocol(program: Program, rootNames: Map<string, string>): string {
  const words: Constants = new Map(program.words.map(({ name, id }) => [name, camel(id)]));
  const print = (each: GateFunction): string[] => printFunction(each, words);
  const rows = program.functions.filter((each) => "row" in each).map(print);
  return [
    ...rootConstants(program, rootNames),
    ...wordTable(program),
    ...oldestVersions(program),
    ...aroundType(program),
    ...program.functions.filter((each) => "body" in each).map(print),
    ...(rows.length > 0 ? [[`// ${NOTES.rows}`], ...rows] : []),
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
