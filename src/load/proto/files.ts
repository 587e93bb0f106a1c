// Reads .proto files and their imports.
import { posix } from "node:path";
import { ensure } from "../../base/collections.js";
import { nearest } from "../../base/phrases.js";
import { InputError, type Place, type Problem } from "../../base/problems.js";
import type { ProtoFile } from "./declarations.js";
import { parseProto } from "./parse.js";
import { firstFound, type ImportRoot } from "./roots.js";
import { wellKnownFile } from "./well-known.js";

export interface ProtoFiles {
  /** By import name. A file that has two names is here under both. */
  files: Map<string, ProtoFile>;
  paths: string[];
}

/**
 * Parses the wanted files and all that they import, and nothing else. An import that is not found
 * is no problem yet, since it may hold only options. `parsed` keeps files between calls, by path.
 */
export function readProtos(
  roots: ImportRoot[],
  wanted: { name: string; place: () => Place }[],
  problems: Problem[],
  parsed: Map<string, ProtoFile> = new Map(),
  parse: typeof parseProto = parseProto,
): ProtoFiles {
  const files = new Map<string, ProtoFile>();
  const paths = new Set<string>();
  const places = new Map(wanted.map(({ name, place }) => [name, place]));
  const names = new Set(places.keys());
  for (const name of names) {
    try {
      const found = firstFound(roots, name);
      if (found) paths.add(found.path);
      const file = found
        ? ensure(parsed, found.realPath ?? found.path, () => parse(found.text, name, found.file))
        : wellKnownFile(name);
      const place = places.get(name);
      if (file) files.set(name, file);
      else if (place)
        problems.push({ ...place(), message: `${notFound(name)} ${whereToFind(roots, name)}` });
      for (const imported of file?.imports ?? []) names.add(imported);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }
  return { files, paths: [...paths] };
}

export function notFound(name: string): string {
  return `Cannot find "${name}" under any folder of protocol.include.`;
}

/** Advice for a file that was not found. */
export function whereToFind(roots: ImportRoot[], name: string): string {
  const all = roots.flatMap((root) => root.list());
  const tail = all.find((other) => other.includes("/") && name.endsWith(`/${other}`));
  if (tail !== undefined)
    return `If it is ${tail}, map its prefix to that root there, as ${name.slice(0, -tail.length - 1)}=FOLDER.`;
  const namesake = all.find((other) => posix.basename(other) === posix.basename(name));
  const near = namesake ?? nearest(name, all);
  if (near !== undefined) return `Did you mean ${near}?`;
  return "Add the folder that holds it there. With buf, `buf export . -o FOLDER` writes your dependencies too.";
}
