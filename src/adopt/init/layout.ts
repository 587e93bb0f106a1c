// Works out a project's import roots from where its protos lie and what they import.
import { dirname, join, resolve, sep } from "node:path";
import type { ProtoFile } from "../../load/proto/declarations.js";
import { folderRoot } from "../../load/proto/files.js";
import { parseProto } from "../../load/proto/parse.js";
import { isFolder, relativePath } from "../../load/text-file.js";
import { InputError } from "../../model/problems.js";

export interface Layout {
  /** Relative to `base`. */
  include: string[];
  /** Given where the first root also holds protos that are not the project's own. */
  files?: string[];
}

const NOT_OURS = /(^|\/)(target|dist|build|vendor|third_party|testdata)\//;

/** `given` is the folder that the user named. Gives nothing where there is no proto. */
export function findLayout(base: string, cwd: string, given?: string): Layout | undefined {
  const searched = given === undefined ? base : resolve(cwd, given);
  if (!isFolder(searched)) throw new InputError(`--proto ${given}: there is no such folder.`);
  const root = folderRoot(searched, cwd);
  const own = root
    .list()
    .filter((name) => !NOT_OURS.test(name))
    .flatMap((name) => {
      const found = root.read(name);
      return found ? [{ path: found.path, proto: parseProto(found.text, name, found.file) }] : [];
    });
  if (own.length === 0 && given !== undefined)
    throw new InputError(`--proto ${given}: there is no .proto file in it.`);
  if (own.length === 0) return undefined;

  const everywhere = [
    ...own.map(({ path }) => path),
    ...folderRoot(base, cwd)
      .list()
      .map((name) => join(base, name)),
  ];
  const imported = [...new Set(own.flatMap(({ proto }) => proto.imports))].flatMap((name) => {
    const tail = sep + join(name);
    const path = everywhere.find((each) => each.endsWith(tail));
    return path ? [{ path, root: path.slice(0, -tail.length) }] : [];
  });
  const tops = own.filter(({ path }) => imported.every((each) => each.path !== path));
  const first =
    given === undefined
      ? commonFolder(
          (tops.length > 0 ? tops : own).map(({ path, proto }) => rootOf(path, proto, searched)),
        )
      : searched;
  const listed = folderRoot(first, cwd).list();
  const files = listed.filter((name) => own.some(({ path }) => path === join(first, name)));
  return {
    include: [...new Set([first, ...imported.map((each) => each.root)])].map((folder) =>
      relativePath(base, folder),
    ),
    files: files.length < listed.length ? files : undefined,
  };
}

/** The file's folder, less the part that spells its package. */
function rootOf(path: string, proto: ProtoFile, within: string): string {
  const [folder, tail] = [dirname(path), sep + proto.package.replaceAll(".", sep)];
  return proto.package.includes(".") &&
    folder.endsWith(tail) &&
    folder.length - tail.length >= within.length
    ? folder.slice(0, -tail.length)
    : folder;
}

function commonFolder([first = "", ...others]: string[]): string {
  let common = first;
  while (
    common !== dirname(common) &&
    others.some((folder) => !(folder + sep).startsWith(common + sep))
  )
    common = dirname(common);
  return common;
}
