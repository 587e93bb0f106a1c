// Works out import roots from where a project's protos lie, and what they import.
import { basename, dirname, sep } from "node:path";
import { groupBy } from "../../base/collections.js";
import { type ProtoFile, qualified } from "../../load/proto/declarations.js";
import { findImport, type Include } from "../../load/proto/roots.js";
import { outerScope } from "../../load/proto/symbols.js";
import { wellKnownFile } from "../../load/proto/well-known.js";

export interface Located {
  /** Absolute. */
  path: string;
  proto: ProtoFile;
}

/** The folder that holds these files, less the part of each path that spells its package. */
export function commonRoot(files: Located[], within: string): string {
  const [first = within, ...others] = files.map(({ path, proto }) => {
    const [folder, tail] = [dirname(path), sep + proto.package.replaceAll(".", sep)];
    const isSpelled = proto.package.includes(".") && folder.endsWith(tail);
    return isSpelled && folder.length - tail.length >= within.length
      ? folder.slice(0, -tail.length)
      : folder;
  });
  let common = first;
  while (
    others.some((folder) => !(folder + sep).startsWith(common + sep)) &&
    common !== dirname(common)
  )
    common = dirname(common);
  return common;
}

/**
 * The roots that, after those `given`, lead to what `files` import. `paths` are all the protos at
 * hand, and no root is above `within`, whose own name may differ in the next clone. An import that gives its file no type, as one of options does, needs no root.
 */
export function rootsForImports(
  files: Located[],
  given: Include[],
  within: string,
  paths: string[],
  parse: (path: string) => ProtoFile | undefined,
): Include[] {
  const includes = [...given];
  const namesakes = groupBy(paths, (path) => basename(path));
  const queue = new Map(files.map(({ path, proto }) => [path, proto]));
  for (const [importer, proto] of queue) {
    const found = new Set(proto.imports.map((name) => findImport(includes, name)));
    for (const name of proto.imports.filter((each) => !wellKnownFile(each))) {
      let path = findImport(includes, name);
      if (path === undefined) {
        const passesOn = (each: string): boolean =>
          sharedEnd(each, name) === name.split("/").length &&
          (proto.publicImports.includes(name) || parse(each)?.publicImports.length !== 0);
        path = (namesakes.get(basename(name)) ?? [])
          .filter((each) => each !== importer && !found.has(each))
          .filter((each) => namesTypeOf(parse(each), proto) || passesOn(each))
          .sort(
            (a, b) =>
              sharedEnd(b, name) - sharedEnd(a, name) ||
              sharedStart(b, importer) - sharedStart(a, importer),
          )[0];
        if (path !== undefined) includes.push(rootFor(path, name, within));
      }
      const imported = path === undefined || queue.has(path) ? undefined : parse(path);
      if (path !== undefined && imported) queue.set(path, imported);
    }
  }
  return includes.slice(given.length);
}

function namesTypeOf(file: ProtoFile | undefined, importer: ProtoFile): boolean {
  if (!file) return false;
  const declared = new Set([...file.messages, ...file.enums].map(({ name }) => name));
  const written = [
    ...importer.messages.flatMap(({ fields }) => fields.map(({ type }) => type)),
    ...importer.services.flatMap(({ methods }) => methods.flatMap((m) => [m.request, m.response])),
    ...importer.extensions.flatMap(({ field, extendee }) => [field.type, extendee]),
  ];
  const scopes = [importer.package];
  for (const scope of scopes) if (scope) scopes.push(outerScope(scope));
  return written.some((name) =>
    scopes.some((scope) => declared.has(qualified(scope, name.replace(/^\./, "")))),
  );
}

function sharedParts(a: string[], b: string[]): number {
  const index = a.findIndex((part, at) => part !== b[at]);
  return index < 0 ? a.length : index;
}

function sharedStart(path: string, other: string): number {
  return sharedParts(path.split(sep), other.split(sep));
}

function sharedEnd(path: string, name: string): number {
  return sharedParts(name.split("/").reverse(), path.split(sep).reverse());
}

/** The root under which the file at `path` is `name`. What `path` lacks of the name is a prefix. */
function rootFor(path: string, name: string, within: string): Include {
  const [parts, folders] = [name.split("/"), path.split(sep)];
  const shared = Math.min(sharedEnd(path, name), folders.length - within.split(sep).length);
  return {
    folder: folders.slice(0, -shared).join(sep),
    prefix: parts.slice(0, -shared).join("/") || undefined,
  };
}
