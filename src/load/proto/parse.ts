// Reads a `.proto` file. The parser is our own, because protobufjs's refuses some valid files
// and gives no lines.

import { ensure } from "../../base/collections.js";
import type { Place } from "../../base/problems.js";
import { type Declarations, noDeclarations, type ProtoFile } from "./declarations.js";
import { acceptDefinition, type Reader, readService, type Scope } from "./grammar.js";
import { type Options, readOptionLine } from "./options.js";
import {
  accept,
  expect,
  type PlacedToken,
  peek,
  placedTokens,
  readBytes,
  readPath,
  refuse,
  type Tokens,
  tokenize,
  unexpected,
} from "./tokens.js";

/** Reads one `.proto` file. `name` is how it is imported, and `file` how messages give it. */
export function parseProto(source: string, name: string, file: string): ProtoFile {
  const options: Options = new Map();
  let { declared, hasLateHeader } = readFile(tokenize(source, file), "", options);
  const reread = (mark?: Reader["mark"]): Declarations =>
    readFile(tokenize(source, file), declared.package, options, mark).declared;
  if (hasLateHeader) declared = reread();

  // Few files have a finding, so places are worked out by a second reading.
  let places: Map<string, Place[]> | undefined;
  const locate: ProtoFile["locate"] = (wanted, occurrence = 0) => {
    if (!places) {
      const [byName, tokens] = [new Map<string, Place[]>(), placedTokens(source)];
      reread((name, start, end) => {
        const [first, last] = [tokens[start], tokens[end - 1]] as [PlacedToken, PlacedToken];
        const { line, column } = first;
        const endColumn = last.column + last.text.length;
        ensure(byName, name, () => []).push({ file, line, column, endLine: last.line, endColumn });
      });
      places = byName;
    }
    const found = places.get(wanted) ?? [];
    return found[occurrence] ?? found[0] ?? { file, line: 1 };
  };
  return { ...declared, name, locate };
}

/** A `parseProto` that reads each text once, whatever its file is called. */
export function sharedParser(): typeof parseProto {
  const byText = new Map<string, ProtoFile>();
  return (source, name, file) => {
    const parsed = ensure(byText, source, () => parseProto(source, name, file));
    return { ...parsed, name, locate: (...wanted) => ({ ...parsed.locate(...wanted), file }) };
  };
}

/**
 * The package and the file's options hold even for what stands before them. Where anything does,
 * `hasLateHeader` asks for another reading, which starts with the package and the options known.
 */
function readFile(
  tokens: Tokens,
  packageName: string,
  options: Options,
  mark?: Reader["mark"],
): { declared: Declarations; hasLateHeader: boolean } {
  const edition = readEdition(tokens);
  const declared = noDeclarations(packageName);
  const reader: Reader = { ...tokens, edition, declared, mark };
  const scope: Scope = { name: packageName, depth: 0, options };
  let [hasPackage, hasDefinition, hasLateHeader] = [false, false, false];
  while (peek(reader) !== "") {
    if (accept(reader, ";")) continue;
    if (peek(reader) === "import") readImport(reader);
    else if (peek(reader) === "option") {
      readOptionLine(reader, options);
      hasLateHeader ||= hasDefinition;
    } else if (accept(reader, "package")) {
      if (hasPackage) refuse(reader, reader.at - 1, "A file has only one package line. Keep one.");
      if (peek(reader) === ".") unexpected(reader, "a name");
      scope.name = declared.package = readPath(reader);
      expect(reader, ";");
      hasPackage = true;
      hasLateHeader ||= hasDefinition;
    } else {
      if (peek(reader) === "service") readService(reader, scope);
      else if (!acceptDefinition(reader, scope))
        unexpected(reader, 'a declaration, such as "message",');
      hasDefinition = true;
    }
  }
  return { declared, hasLateHeader };
}

function readEdition(tokens: Tokens): string {
  if (!accept(tokens, "syntax") && !accept(tokens, "edition")) return "proto2";
  expect(tokens, "=");
  const edition = readBytes(tokens).toString();
  if (!/^(proto[23]|202[346])$/.test(edition)) {
    const message = `capword does not know "${edition}". It reads proto2, proto3, and editions 2023, 2024 and 2026.`;
    refuse(tokens, 0, message);
  }
  expect(tokens, ";");
  return edition;
}

function readImport(reader: Reader): void {
  const start = reader.at++;
  const kind = ["public", "weak", "option"].find((word) => accept(reader, word));
  const path = readBytes(reader).toString();
  expect(reader, ";");
  reader.mark?.(`import ${path}`, start, reader.at);
  if (kind !== "option") reader.declared.imports.push(path);
  if (kind === "public") reader.declared.publicImports.push(path);
}
