// Reads the protos that the registry's `protocol` points to.

import { dirname, join, posix, resolve, sep } from "node:path";
import { relativePath, withSlashes } from "../../base/paths.js";
import { InputError, type Problem } from "../../base/problems.js";
import type { Project } from "../../contract/project.js";
import { withSuffix } from "../../contract/spelling.js";
import type { ProtoFile } from "../proto/declarations.js";
import { notFound, readProtos, whereToFind } from "../proto/files.js";
import { link } from "../proto/link.js";
import type { parseProto } from "../proto/parse.js";
import { findImport, folderRoot, type Include, importName } from "../proto/roots.js";
import { findWorkspace } from "../proto/workspace.js";
import { DISK, type FileReader } from "../reader.js";
import { absentSubmodules } from "../submodules.js";
import { descriptorFiles } from "./descriptors.js";
import type { Protos } from "./protocol.js";
import { reachedTypes } from "./protocol.js";
import type { ProtocolData } from "./schema.js";
import type { Registry } from "./validate.js";

interface Reading extends Protos {
  includes: Include[];
  paths: string[];
  problems: Problem[];
  hasEveryImport: boolean;
}

/** Returns nothing where it reported a problem. What it read goes to `paths`. */
export function readSchema(
  registry: Registry,
  data: ProtocolData,
  paths: Project["paths"],
  reader: FileReader,
  parse: typeof parseProto,
): Protos | undefined {
  const base = dirname(paths.registry);
  const external = (data.external ?? []).filter((name) => name !== undefined);
  const problems: Problem[] = [];
  const given = (data.include?.length ? data.include : ["."]).map((written = ".", index) => {
    const include = parseInclude(reader, base, written);
    if (!reader.isFolder(include.folder)) {
      const message = `There is no folder ${include.prefix ? written.slice(written.indexOf("=") + 1) : written}. Paths are relative to the registry.`;
      problems.push({ ...registry.place(["protocol", "include", index]), message });
    }
    return include;
  });

  const parsed = new Map<string, ProtoFile>();
  const read = (includes: Include[], everyFile: () => string[]): Reading => {
    const roots = includes.map((include) => folderRoot(include, paths.cwd, reader));
    const names = data.files
      ? chosenFiles(reader, includes, base, data.files)
      : everyFile().map((name, index) => ({ name, index }));
    const found: Problem[] = [];
    if (names.length === 0) {
      const message =
        'There is no .proto file to read. Name their folder first under "include", or list them under "files".';
      found.push({ ...registry.place(["protocol", "include"]), message });
    }
    const wanted = names.map(({ name, index }) => ({
      name,
      place: () => registry.place(["protocol", "files", index]),
    }));
    const { files, paths: protos } = readProtos(roots, wanted, found, parsed, parse);
    return {
      includes,
      paths: protos,
      problems: found,
      schema: link(files, found, external),
      hasEveryImport: [...files.values()].every(({ imports }) =>
        imports.every((name) => files.has(name)),
      ),
      explainMissing: (name) => `${notFound(name)} ${whereToFind(roots, name)}`,
    };
  };
  const asGiven = (): Reading =>
    read(given, () =>
      given.slice(0, 1).flatMap((first) => folderRoot(first, paths.cwd, reader).list()),
    );

  /** buf's workspace is the default only where the registry's folder alone does not do. */
  const byDefault = (): Reading => {
    const plain = unlessRefused(asGiven);
    if (plain && isSelfContained(plain, [data, registry.data.reverse ?? {}])) return plain;
    const workspace = findWorkspace(base, paths.cwd, paths.repository, reader);
    if (!workspace) return plain ?? asGiven();
    const includes = [
      ...workspace.includes.filter(({ folder }) => reader.isFolder(folder)),
      ...given,
    ];
    return read(includes, () =>
      reader
        .listFiles(base, /\.proto$/)
        .map((name) => join(base, name))
        .filter(workspace.builds)
        .flatMap((path) => importName(includes, path, reader) ?? []),
    );
  };

  let protos: Protos | undefined;
  let includes = given;
  if (data.descriptors !== undefined) {
    const roots = given.map((include) => folderRoot(include, paths.cwd, reader));
    const files = descriptorFiles(registry, data.descriptors, roots, paths, reader, problems);
    protos = {
      schema: link(files, problems, external),
      explainMissing: (name) =>
        `${data.descriptors} lacks "${name}". Build the set with its imports.`,
    };
  } else if (problems.length === 0) {
    const reading = data.include?.length ? asGiven() : byDefault();
    problems.push(...reading.problems);
    [protos, includes, paths.protos] = [reading, reading.includes, reading.paths];
  }
  paths.include = includes.map(({ folder }) => folder);
  if (problems.length > 0 && reader === DISK) problems.push(...absentSubmodules(paths));
  registry.problems.push(...problems);
  return problems.length === 0 ? protos : undefined;
}

/** As protoc's -I: a folder, or `prefix=folder`. */
function parseInclude(reader: FileReader, base: string, written: string): Include {
  const whole = resolve(base, withSlashes(written));
  const [, prefix, folder = ""] = /^([^=]+?)\/?=(.*)$/.exec(withSlashes(written)) ?? [];
  if (prefix === undefined || reader.isFolder(whole)) return { folder: whole };
  return { prefix, folder: resolve(base, folder) };
}

/** What `files` stands for, with the index of each file's item. A `!` takes from what folders give. */
function chosenFiles(
  reader: FileReader,
  includes: Include[],
  base: string,
  items: (string | undefined)[],
): { name: string; index: number }[] {
  const pathOf = (written: string): string => resolve(base, withSlashes(written));
  const excluded = items.flatMap((item) => (item?.startsWith("!") ? pathOf(item.slice(1)) : []));
  return items.flatMap((item = "", index) => {
    if (item.startsWith("!")) return [];
    const folder = pathOf(item);
    if (!reader.isFolder(folder)) return [{ name: nameOf(reader, includes, base, item), index }];
    return reader
      .listFiles(folder, /\.proto$/)
      .map((name) => join(folder, name))
      .filter((path) => !excluded.some((each) => (path + sep).startsWith(each + sep)))
      .map((path) => ({
        name: importName(includes, path, reader) ?? relativePath(base, path),
        index,
      }));
  });
}

/** A file may be named as it is imported, or from the registry's folder. */
function nameOf(reader: FileReader, includes: Include[], base: string, written = ""): string {
  const name = posix.normalize(withSlashes(written));
  return findImport(includes, name, reader)
    ? name
    : (importName(includes, resolve(base, name), reader) ?? name);
}

/** Reading stops with an error once it has too many problems to list. */
function unlessRefused(read: () => Reading): Reading | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** An extension comes from any file that is read, so where there is one, buf says which count. */
function isSelfContained(
  { problems, hasEveryImport, schema }: Reading,
  directions: Pick<ProtocolData, "sends" | "calls" | "serves" | "receives">[],
): boolean {
  const names = directions.flatMap(({ sends = [], calls = [], serves = [], receives = [] }) => [
    ...sends,
    ...calls,
    ...serves,
    ...receives,
  ]);
  const roots = names.map((name) => withSuffix(schema, name ?? ""));
  if (problems.length > 0 || !hasEveryImport || roots.some(({ length }) => length !== 1))
    return false;
  if (schema.extended.size === 0) return true;
  const { messages } = reachedTypes(schema, {
    sends: [],
    calls: roots.flat(),
    receives: roots.flat(),
  });
  return ![...schema.extended].some((name) => messages.has(name));
}
