// Reads the descriptor set that the registry's `protocol.descriptors` points to.
import { dirname, resolve } from "node:path";
import { ensure } from "../../base/collections.js";
import { FILE_LIMIT } from "../../base/files.js";
import { withSlashes } from "../../base/paths.js";
import { InputError, type Problem } from "../../base/problems.js";
import type { Project } from "../../contract/project.js";
import type { ProtoFile } from "../proto/declarations.js";
import { type Locate, readDescriptors } from "../proto/descriptors.js";
import { parseProto } from "../proto/parse.js";
import { firstFound, type ImportRoot } from "../proto/roots.js";
import { wellKnownFile } from "../proto/well-known.js";
import type { FileReader } from "../reader.js";
import type { Registry } from "./validate.js";

/** `roots` only serve to point findings at the `.proto` files, where those are at hand. */
export function descriptorFiles(
  registry: Registry,
  written: string,
  roots: ImportRoot[],
  paths: Project["paths"],
  reader: FileReader,
  problems: Problem[],
): Map<string, ProtoFile> {
  const path = resolve(dirname(paths.registry), withSlashes(written));
  const file = reader.fileName(path, paths.cwd);
  paths.descriptors = path;
  const sources = new Map<string, { file?: string; text?: string; parsed?: ProtoFile | null }>();
  const locate: Locate = (name, declaration, inSet) => {
    const source = ensure(sources, name, () => firstFound(roots, name) ?? {});
    if (source.text !== undefined && source.parsed === undefined)
      source.parsed = parseIfValid(source.text, name);
    const inText = source.parsed?.locate(declaration);
    // A set counts a tab as up to eight columns, so the text's columns are better, if it is the same text.
    const isSameText = inText?.column !== undefined && inText.line === inSet?.line;
    const place = (isSameText ? inText : (inSet ?? inText)) ?? { line: 1 };
    return { ...place, file: source.file ?? (inSet ? name : file) };
  };
  try {
    const bytes = reader.readBytes(path, file, FILE_LIMIT);
    if (bytes) return withWellKnown(readDescriptors(bytes, file, locate));
    problems.push({
      ...registry.place(["protocol", "descriptors"]),
      message: `There is no file ${written}. Build the descriptor set first.`,
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.push(...error.problems);
  }
  return new Map();
}

/** The set is what counts, so a `.proto` file that cannot be read costs only its lines. */
function parseIfValid(text: string, name: string): ProtoFile | null {
  try {
    return parseProto(text, name, name);
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** A set may leave out the files that ship with protoc. */
function withWellKnown(read: ProtoFile[]): Map<string, ProtoFile> {
  const files = new Map(read.map((each) => [each.name, each]));
  for (const each of files.values()) {
    for (const name of each.imports) {
      const standIn = files.has(name) ? undefined : wellKnownFile(name);
      if (standIn) files.set(name, standIn);
    }
  }
  return files;
}
