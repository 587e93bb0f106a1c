import protobuf from "protobufjs";
import { ensure } from "../../support/collections.js";
import { qualified } from "./declarations.js";
import { GROUP_BODY } from "./prepare.js";

const NAMED_BLOCKS = new Set(["message", "enum", "service"]);

/**
 * The lines on which each declaration starts, by full name; protobufjs keeps none. An import is
 * under `import <name>`, and the first line under `syntax`. The source must already have parsed.
 */
export function outline(source: string): Map<string, number[]> {
  const tokens = protobuf.tokenize(source, false);
  const lines = new Map<string, number[]>();
  const scopes = [""];
  let words: string[] = [];
  let line = 1;
  /** Depth within option brackets and option values, where nothing is declared. */
  let skipping = 0;

  /** Records the statement just read, and returns the scope of the block that it may open. */
  const declare = (): string => {
    const scope = scopes.at(-1) ?? "";
    const record = (name: string): string => {
      ensure(lines, name, () => []).push(line);
      return name;
    };
    const equals = words.indexOf("=");
    const [first = "", second = ""] = words;
    if (scopes.length === 1 && (first === "syntax" || first === "edition")) record("syntax");
    else if (scopes.length === 1 && first === "package") scopes[0] = second;
    else if (scopes.length === 1 && first === "import") record(`import ${words.at(-1)?.slice(1)}`);
    else if (first === "option" || second === GROUP_BODY) return scope;
    else if (equals > 0) {
      const name = words[equals - 1] ?? "";
      if (words[equals - 2] === "group") record(qualified(scope, name.toLowerCase()));
      return record(qualified(scope, name));
    } else if (first === "rpc") record(qualified(scope, second));
    else if (NAMED_BLOCKS.has(words.at(-2) ?? ""))
      return record(qualified(scope, words.at(-1) ?? ""));
    return scope;
  };

  for (let token = tokens.next(); token !== null; token = tokens.next()) {
    if (words.length === 0) line = tokens.line;
    if (token === '"' || token === "'") {
      const text = tokens.next();
      tokens.next();
      if (skipping === 0) words.push(`"${text}`);
    } else if (token === "[" || (token === "{" && (skipping > 0 || words[0] === "option"))) {
      skipping++;
    } else if (skipping > 0) {
      if (token === "]" || token === "}") skipping--;
    } else if (token === ";" || token === "{" || token === "}") {
      const inner = declare();
      if (token === "{") scopes.push(inner);
      if (token === "}" && scopes.length > 1) scopes.pop();
      words = [];
    } else {
      words.push(token);
    }
  }
  return lines;
}
