// Rewrites valid protobuf that protobufjs rejects or misreads into a form that it reads rightly.
// Every step keeps each declaration on its line.
import { unescapeBytes } from "./escapes.js";

/** A group's body is wrapped in a message of this name, where protobufjs accepts all that it may hold. */
export const GROUP_BODY = "capword_group_body";

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const STRINGS = `(?:(?:${STRING.source})\\s*)+`;
const SCALAR = "(?:-\\s*)?[-+\\w.]+";

/** Matches `pattern` outside strings: a match that is a string has no groups. */
function outsideStrings(pattern: string): RegExp {
  return new RegExp(`${STRING.source}|${pattern}`, "g");
}

function lineEnds(text: string): string {
  return text.replace(/[^\n]+/g, "");
}

export function prepare(source: string): string {
  const steps = [dropCustomOptions, joinTokens, quoteLiterals, wrapGroups, hoistPackage];
  return steps.reduce((text, step) => step(text), dropComments(source));
}

const COMMENT = outsideStrings("//[^\\n]*|/\\*[^]*?(\\*/|$)");

function dropComments(source: string): string {
  // Whole-line comments and indentation are most of a file, and need no callback.
  const trimmed = source.includes("/*")
    ? source
    : source.replace(/(^|\n)[ \t]*(?:\/\/[^\n]*)?/g, "$1");
  return trimmed.replace(COMMENT, (text, closed) => {
    if (text.startsWith("//")) return "";
    if (text.startsWith("/*")) return closed ? ` ${lineEnds(text)}` : "/* ";
    return text;
  });
}

/** The offset after the bracket that closes the one at `start`, or -1. */
function closing(text: string, start: number): number {
  const brackets = outsideStrings("([{<[])|([}>\\]])");
  brackets.lastIndex = start;
  let depth = 0;
  for (let found = brackets.exec(text); found; found = brackets.exec(text)) {
    if (found[1]) depth++;
    else if (found[2] && --depth === 0) return brackets.lastIndex;
  }
  return -1;
}

/** No custom option shows on the wire, so each becomes `x=0`, whatever its value's syntax. */
function dropCustomOptions(text: string): string {
  if (!/(?:option|[[,])\s*(?:features\s*\.\s*)?\(/.test(text)) return text;
  const options = outsideStrings(
    `(\\boption\\b|[[,])\\s*(?:features\\s*\\.\\s*)?\\([\\w\\s.()]+=\\s*(?:${STRINGS}|${SCALAR}|([{<]))`,
  );
  let [kept, from] = ["", 0];
  for (let found = options.exec(text); found; found = options.exec(text)) {
    const [, before, bracket] = found;
    if (before === undefined) continue;
    const end = bracket ? closing(text, options.lastIndex - 1) : options.lastIndex;
    if (end < 0) break;
    kept += `${text.slice(from, found.index)}${before} x=0${lineEnds(text.slice(found.index, end))}`;
    from = options.lastIndex = end;
  }
  return kept + text.slice(from);
}

const SPACED = outsideStrings(
  "(\\b(?:optional|required|repeated|stream|extend)(?=\\s)|[\\w.]+(?:\\s*\\.\\s*\\w+|(?<=\\.)\\s+\\w+)*|-\\s+\\w+)",
);

/** A name may have spaces around its dots, and a number after its sign. */
function joinTokens(text: string): string {
  if (!/[.-]\s|\s\./.test(text)) return text;
  return text.replace(SPACED, (whole, token?: string) =>
    token === undefined ? whole : token.replace(/\s+/g, "") + lineEnds(token),
  );
}

const LITERAL = outsideStrings(
  `\\b0X|([[,]\\s*)(default|json_name)(\\s*=\\s*)(?:(${SCALAR})|(${STRINGS}))`,
);

/**
 * protobufjs rounds 64-bit numbers, and knows only some escapes. So a default becomes the option
 * `default_token` or `default_hex`, and a JSON name `json_name_hex`.
 */
function quoteLiterals(text: string): string {
  if (!/\b0X|\b(?:default|json_name)\s*=/.test(text)) return text;
  return text.replace(LITERAL, (whole, before, name, equals, token?: string, strings?: string) => {
    if (token !== undefined) return `${before}${name}_token${equals}"${token}"`;
    if (strings === undefined) return whole === "0X" ? "0x" : whole;
    const bytes = Buffer.concat(
      (strings.match(STRING) ?? []).map((quoted) => unescapeBytes(quoted.slice(1, -1))),
    );
    return `${before}${name}_hex${equals}"${bytes.toString("hex")}"${lineEnds(strings)}`;
  });
}

const GROUP = outsideStrings(
  `(\\bgroup\\s+\\w+\\s*=\\s*\\w+\\s*)(\\[(?:${STRING.source}|[^\\]"'])*\\]\\s*)?\\{|([{}])`,
);

/** The options of a group's field move onto its body. */
function wrapGroups(text: string): string {
  if (!/\bgroup\s+\w+\s*=\s*\w+\s*[[{]/.test(text)) return text;
  const closers: string[] = [];
  return text.replace(GROUP, (whole, head?: string, options = "", brace?: string) => {
    if (brace === "}") return closers.pop() ?? brace;
    if (brace) closers.push("}");
    if (head === undefined) return whole;
    closers.push("}}");
    const json = /json_name_hex\s*=\s*("\w*")/.exec(options)?.[1];
    const kept = json ? `option json_name_hex=${json};` : "";
    return `${head}{${kept}message ${GROUP_BODY}{${lineEnds(options)}`;
  });
}

const PACKAGE = outsideStrings("([{}])|\\b(package\\s+[\\w.]+\\s*;)");

/** The package line may come after declarations, and holds for them too. */
function hoistPackage(text: string): string {
  if (!/\}[\s;]*(?:(?:import|option)\b[^;]*;\s*)*package\s/.test(text)) return text;
  const [header = ""] = /^\s*(?:syntax|edition)\b[^;]*;/.exec(text) ?? [];
  let [depth, line] = [0, ""];
  const rest = text.slice(header.length).replace(PACKAGE, (whole, brace, statement?: string) => {
    if (brace) depth += brace === "{" ? 1 : -1;
    if (statement === undefined || depth > 0 || line) return whole;
    line = statement.replace(/\s+/g, " ");
    return lineEnds(statement);
  });
  return header + line + rest;
}
