// Prints a gate's program as Rust.
import { known, sortedBy } from "../../base/collections.js";
import { logic, NOTES } from "../gate/printing.js";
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
import { rustString as quoted, rustBytes } from "./syntax.js";
import { variantsOf } from "./variants.js";

/** Each word's variant of `Known`. */
type Variants = Map<string, string>;

function braced(head: string, lines: string[], [open, close] = ["{", "}"]): string[] {
  if (lines.length === 0) return [`${head} ${open}${close}`];
  return [`${head} ${open}`, ...lines.map((line) => `    ${line}`), close];
}

function expression(part: Expression, words: Variants): string {
  if (typeof part !== "object") return typeof part === "string" ? quoted(part) : String(part);
  const text = (each: Expression): string => expression(each, words);
  switch (part.kind) {
    case "local":
    case "function":
      return part.name;
    case "around":
      return `r.around.${part.name}`;
    case "reader":
      return part.name === "type" ? "r.type_name" : "r.field";
    case "call": {
      const args = part.args.map(text);
      if (updatesLocal(part)) args[0] = `&mut ${args[0]}`;
      return `${part.on === "reader" ? "r" : `r.${part.on}`}.${part.method}(${args.join(", ")})`;
    }
    case "bytes":
      return rustBytes(part.text);
    case "wire":
      return part.wire;
    case "word":
      return `Known::${known(words, part.name)}`;
    case "not":
    case "and":
    case "or":
      return logic(part, text);
    case "first":
      return `Reader::first_of(&[${part.of.map(text).join(", ")}])`;
    case "compare": {
      const { left, operator, right } = part;
      const bound = typeof right === "string" ? quoted(right) : BigInt(right);
      return `${text(left)} ${operator === "=" ? "==" : operator} ${bound}`;
    }
  }
}

/**
 * `seen = r.once(seen)` is `r.once(&mut seen)` here. Without optimisation, each result would take a
 * slot of its own on the stack, at each of 100 levels.
 */
function updatesLocal(part: Expression): part is Call {
  const isCall = typeof part === "object" && part.kind === "call";
  return isCall && ["arm", "once", "distinct"].includes(part.method);
}

function statement(part: Statement, words: Variants): string[] {
  const text = (each: Expression): string => expression(each, words);
  const lines = (body: Statement[]): string[] => body.flatMap((each) => statement(each, words));
  switch (part.kind) {
    case "call":
      return [`${text(part)};`];
    case "let": {
      const value = part.value === undefined ? "Keys::new()" : text(part.value);
      return [`let mut ${part.name}${part.type === "count" ? ": u64" : ""} = ${value};`];
    }
    case "const":
      return [`let ${part.name} = ${text(part.value)};`];
    case "set":
      return [`${updatesLocal(part.value) ? "" : `${text(part.target)} = `}${text(part.value)};`];
    case "increment":
      return [`${text(part.target)} += 1;`];
    case "run":
      return [`${part.name}(r);`];
    case "while":
      return braced(`while ${text(part.test)}`, lines(part.body));
    case "if": {
      const then = braced(`if ${text(part.test)}`, lines(part.body));
      if (!part.otherwise) return then;
      const isChain = part.otherwise.length === 1 && part.otherwise[0]?.kind === "if";
      const otherwise = lines(part.otherwise);
      const [first, ...rest] = isChain ? otherwise : braced("", otherwise);
      return [...then.slice(0, -1), `${then.at(-1)} else ${first?.trim()}`, ...rest];
    }
    case "switch": {
      const arms = part.cases.flatMap(({ labels, comment, body }) =>
        arm(labels.map(text).join(" | "), lines(body), comment),
      );
      return braced(`match ${text(part.on)}`, [...arms, ...arm("_", lines(part.otherwise ?? []))]);
    }
  }
}

/** A body of one line shares its pattern's. */
function arm(pattern: string, body: string[], comment?: string): string[] {
  const [first, ...rest] =
    body.length === 1
      ? [`${pattern} => ${body[0]?.replace(/;$/, "")},`]
      : braced(`${pattern} =>`, body);
  return [`${first}${comment === undefined ? "" : ` // ${comment}`}`, ...rest];
}

function rowField({ number, name, wire, isList, key, once, values, read }: RowField): string {
  const runs = values?.flatMap((first, at) => (at % 2 ? [] : `(${first}, ${values[at + 1]})`));
  const members = Object.entries({
    number,
    name: (key ?? values) && quoted(name),
    key: key && `Some(${key})`,
    wire,
    is_list: isList,
    once,
    values: runs && `&[${runs.join(", ")}]`,
    read: read && `Some(${read})`,
  }).flatMap(([member, value]) => (value === undefined ? [] : `${member}: ${value}`));
  return `Field { ${members.join(", ")}, ..FIELD }`;
}

function versions({ why, spans }: Caveat): string {
  const pairs = spans.map(({ from, below }) => `(${quoted(from)}, ${quoted(below ?? "")})`);
  return `Versions { why: ${quoted(why)}, spans: &[${pairs.join(", ")}] }`;
}

function wordFacts({ name, since = "", broken, conditional }: GateWord): string {
  const plain = `word(${quoted(name)}, ${quoted(since)})`;
  if (broken.length === 0 && !conditional) return `${plain},`;
  const caveats = `&[${broken.map(versions).join(", ")}], ${conditional ? `Some(&${versions(conditional)})` : "None"}`;
  return `WordFacts { cause_for: |word, version, has| cause_of(word, version, has, ${caveats}), ..${plain} },`;
}

function namedEnum(type: string, about: string, error: string, names: string[]): string[] {
  const variants = variantsOf(names).map(({ name, variant }) => `${variant} = ${quoted(name)},`);
  return braced("named_enum!", [
    `${quoted(about)}, ${error},`,
    ...braced(`enum ${type}`, variants),
  ]);
}

function publicEnums({ words, roots }: Program, hasReverse: boolean): string[][] {
  const wordEnum = (type: string, announcer: string, isReverse: boolean): string[] =>
    namedEnum(
      type,
      `Any word that ${announcer} may announce, and that is not retired.`,
      "UnknownWord",
      words.flatMap((word) => (word.isReverse === isReverse ? word.name : [])),
    );
  const reverse = [
    wordEnum("ReverseWord", "a platform", true),
    braced("impl Word", [
      "/// The words of the other direction.",
      "pub const REVERSE: &'static [ReverseWord] = ReverseWord::ALL;",
    ]),
  ];
  return [
    wordEnum("Word", "an agent", false),
    ...(hasReverse ? reverse : []),
    namedEnum("Root", "A message that is sent, or a method that is called.", "UnknownRoot", roots),
  ];
}

function oldestVersions({ oldest, words }: Program): string[][] {
  if (!oldest) return [];
  const names = words.flatMap(({ name, isReverse }) => (isReverse ? quoted(name) : []));
  return [
    [
      `/// ${NOTES.oldest}`,
      `const OLDEST_AGENT: &str = ${quoted(oldest.agent)};`,
      `const OLDEST_PLATFORM: &str = ${quoted(oldest.platform)};`,
      `const PLATFORM_WORDS: &[&str] = &[${names.join(", ")}];`,
    ],
  ];
}

function head({ name }: GateFunction): string {
  return `fn ${name}(r: &mut Reader<'_>)`;
}

/** All that is particular to the project. */
export function printProtocol(program: Program, hasReverse: boolean): string {
  const { around, functions } = program;
  const words = sortedBy(program.words, ({ name }) => name);
  const variants: Variants = new Map(
    variantsOf(words.map(({ name }) => name)).map(({ name, variant }) => [name, variant]),
  );
  const answers = around.map(
    ({ name, type, comment }) =>
      `${name}: ${type === "text" ? "&'static str" : "bool"}, // ${comment}`,
  );
  const bodies = functions.flatMap((each) =>
    "body" in each
      ? [
          braced(
            head(each),
            each.body.flatMap((part) => statement(part, variants)),
          ),
        ]
      : [],
  );
  const rows = functions.flatMap((each) =>
    "row" in each
      ? `${head(each)} { row(r, ${quoted(each.type)}, &[${each.row.map(rowField).join(", ")}]) }`
      : [],
  );
  return [
    ...publicEnums(program, hasReverse),
    [
      "/// The words of both directions, sorted. `Known` names their places.",
      ...braced("static WORDS: &[WordFacts] =", words.map(wordFacts), ["&[", "];"]),
    ],
    ...oldestVersions(program),
    [
      "#[derive(Clone, Copy)]",
      ...braced(
        "enum Known",
        [...variants.values()].map((each) => `${each},`),
      ),
    ],
    [`/// ${NOTES.around}`, "#[derive(Default)]", ...braced("struct Around", answers)],
    ...bodies,
    ...(rows.length > 0 ? [[`// ${NOTES.rows}`, ...rows]] : []),
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
