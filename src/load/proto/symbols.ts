// Resolves type names by protobuf's scoping rule.

import { derived } from "../../base/collections.js";
import { nearest } from "../../base/phrases.js";
import { type Problem, report } from "../../base/problems.js";
import { lastName } from "../../contract/types.js";
import { type ProtoFile, qualified } from "./declarations.js";

export interface TypeSymbol {
  kind: "message" | "enum" | "service";
  name: string;
  file: ProtoFile;
}

export type Symbols = Map<string, TypeSymbol>;

export function collectSymbols(files: Iterable<ProtoFile>, problems: Problem[]): Symbols {
  const symbols: Symbols = new Map();
  for (const file of files) {
    const kinds = { message: file.messages, enum: file.enums, service: file.services };
    for (const kind of ["message", "enum", "service"] as const) {
      for (const { name } of kinds[kind]) {
        const other = symbols.get(name)?.file.locate(name);
        if (!other) symbols.set(name, { kind, name, file });
        else {
          const message = `${name} is already declared at ${other.file}:${other.line}. Rename one, or choose between their files with protocol.files.`;
          report(problems, { ...file.locate(name, 1), message });
        }
      }
    }
  }
  return symbols;
}

export type Resolver = (written: string, scope: string) => TypeSymbol | undefined;

/** Each import whose types `file` may name, with the file that has the import line. */
export function visibleImports(
  file: ProtoFile,
  files: Map<string, ProtoFile>,
): Map<string, ProtoFile> {
  const imports = new Map(file.imports.map((name) => [name, file]));
  for (const name of imports.keys()) {
    const imported = files.get(name);
    for (const further of imported?.publicImports ?? [])
      if (imported && !imports.has(further)) imports.set(further, imported);
  }
  return imports;
}

/** Resolves names as `file` sees them: only its own types and its imports' count. */
export function resolverFor(
  file: ProtoFile,
  files: Map<string, ProtoFile>,
  symbols: Symbols,
): Resolver {
  const imported = new Set([...visibleImports(file, files).keys()].map((name) => files.get(name)));
  imported.add(file);
  const packages = new Set<string>();
  for (const other of imported) {
    for (let name = other?.package ?? ""; name; name = outerScope(name)) packages.add(name);
  }
  const visible = (name: string): TypeSymbol | undefined => {
    const symbol = symbols.get(name);
    return symbol && imported.has(symbol.file) ? symbol : undefined;
  };
  return (written, from) => {
    if (written.startsWith(".")) return visible(written.slice(1));
    const dot = written.indexOf(".");
    const first = dot < 0 ? written : written.slice(0, dot);
    for (let scope = from; ; scope = outerScope(scope)) {
      const start = qualified(scope, first);
      const symbol = visible(start);
      if (dot < 0 && symbol && symbol.kind !== "service") return symbol;
      // The innermost match of the first part decides, even if the rest is not there.
      if (dot >= 0 && (symbol || packages.has(start))) return visible(qualified(scope, written));
      if (scope === "") return undefined;
    }
  };
}

export function outerScope(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf(".")));
}

const byLastName = derived(
  (symbols: Symbols) =>
    new Map(
      [...symbols.values()]
        .filter((symbol) => symbol.kind !== "service")
        .map((symbol) => [lastName(symbol.name), symbol]),
    ),
);

export function unknownType(written: string, file: ProtoFile, symbols: Symbols): string {
  const known = byLastName(symbols);
  const near =
    known.get(lastName(written)) ?? known.get(nearest(lastName(written), known.keys()) ?? "");
  const start = `The type ${written} is not declared here or in an import.`;
  if (!near) return `${start} Import the file that declares it.`;
  const needsImport = near.file !== file && !file.imports.includes(near.file.name);
  return `${start} Did you mean ${near.name}${needsImport ? `, with import "${near.file.name}"` : ""}?`;
}
