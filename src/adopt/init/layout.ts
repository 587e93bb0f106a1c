// Finds a project's protos, and reads as many of them as fit together.
import { basename, join, resolve, sep } from "node:path";
import { ensure, uniqueBy } from "../../base/collections.js";
import { isFolder } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { failOn, formatProblem, InputError, type Problem } from "../../base/problems.js";
import { repositoryOf } from "../../load/locate.js";
import type { ProtoFile } from "../../load/proto/declarations.js";
import { readProtos } from "../../load/proto/files.js";
import { link, type Schema } from "../../load/proto/link.js";
import { parseProto } from "../../load/proto/parse.js";
import {
  findImport,
  folderRoot,
  type Include,
  importName,
  readProtoText,
} from "../../load/proto/roots.js";
import { findWorkspace } from "../../load/proto/workspace.js";
import { listFiles } from "../../load/reader.js";
import { commonRoot, type Located, rootsForImports } from "./includes.js";
import { isForOthers, sourceProtos, withoutCopies, withoutVendoredOrTests } from "./own-files.js";

export interface Layout {
  /** As the registry writes it. Absent where buf's files say it all. */
  include?: string[];
  /** As the registry writes it. Absent where it would, by default, read just the project's own. */
  files?: string[];
  /** The project's own files, by import name. */
  own: Map<string, ProtoFile>;
  schema: Schema;
  /** What is wrong with those of its files that were left out. */
  leftOut: Problem[];
  /** Files that seem vendored, or meant for tests, from the working directory. */
  passedOver: string[];
  /** The working directory, from which the schema gives its places. */
  cwd: string;
}

/** `given` is the folder that the user named. Gives nothing where there is no proto. */
export function findLayout(base: string, cwd: string, given?: string): Layout | undefined {
  const searched = given === undefined ? base : resolve(cwd, given);
  if (!isFolder(searched)) throw new InputError(`--proto ${given}: there is no such folder.`);
  const repository = repositoryOf(searched);
  const sources = sourceProtos(searched, repository !== undefined);
  const candidates = withoutVendoredOrTests(sources).map((name) => join(searched, name));
  if (candidates.length === 0 && given !== undefined)
    throw new InputError(`--proto ${given}: there is no .proto file in it.`);
  if (candidates.length === 0) return undefined;

  const workspace = findWorkspace(searched, cwd, repository);
  const inWorkspace = candidates.filter((path) => workspace?.builds(path));
  const modules = inWorkspace.length > 0 ? (workspace?.includes ?? []) : [];
  const leftOut: Problem[] = [];
  const parsed = new Map<string, ProtoFile>();
  const parse = (path: string, problems: Problem[] = []): ProtoFile | undefined =>
    collecting(problems, () =>
      ensure(parsed, path, () => {
        const { text = "", file = "" } = readProtoText(path, cwd) ?? {};
        return parseProto(text, relativePath(searched, path), file);
      }),
    );
  const files = withoutCopies(
    (inWorkspace.length > 0 ? inWorkspace : candidates).flatMap((path): Located[] => {
      const proto = parse(path, leftOut);
      return proto ? [{ path, proto }] : [];
    }),
  );

  const everywhere = [...new Set([base, searched])].flatMap((folder) =>
    listFiles(folder, /\.proto$/).map((name) => join(folder, name)),
  );
  const within = repository ?? ((searched + sep).startsWith(base + sep) ? base : searched);
  const ownRoot = (): Include => {
    const common = commonRoot(files, searched);
    const imported = rootsForImports(files, [{ folder: common }], within, everywhere, parse);
    const holdsAll = ({ folder, prefix }: Include): boolean =>
      !prefix && common.startsWith(folder + sep);
    return imported.find(holdsAll) ?? { folder: common };
  };
  const first =
    modules.length > 0
      ? modules.filter(({ folder }) => isFolder(folder))
      : [given === undefined ? ownRoot() : { folder: searched }];
  const further = rootsForImports(files, first, within, everywhere, parse);
  const includes = uniqueBy([...first, ...further], (each) => `${each.prefix} ${each.folder}`);

  const { own, schema } = readTogether(files, includes, cwd, parsed, leftOut);
  const byBuf = modules.length > 0 && further.length === 0 && searched === base;
  const byDefault = byBuf
    ? everywhere.filter((path) => workspace?.builds(path))
    : includes.slice(0, 1).flatMap((root) => folderRoot(root, cwd).list());
  const isExact =
    byDefault.length === own.size &&
    (byBuf || [...own.keys()].every((name) => findImport(includes.slice(0, 1), name)));
  const chosen = new Set(candidates);
  const passedOver = sources
    .map((name) => join(searched, name))
    .flatMap((path) => (chosen.has(path) ? [] : relativePath(cwd, path)));
  const include = includes.map(
    ({ folder, prefix }) => (prefix ? `${prefix}=` : "") + relativePath(base, folder),
  );
  return {
    include: byBuf && isExact ? undefined : include,
    files: isExact ? undefined : filesToRead(base, includes, [...own.keys()]),
    own,
    schema,
    // A method whose request and response are the same missing type has that problem twice.
    leftOut: uniqueBy(leftOut, formatProblem),
    passedOver,
    cwd,
  };
}

/** Whole folders, less what is not the project's own, so that a proto which is added later is read. */
function filesToRead(base: string, includes: Include[], ownNames: string[]): string[] {
  const own = new Set(ownNames.flatMap((name) => findImport(includes, name) ?? []));
  const holdsOwn = (folder: string): boolean =>
    [...own].some((path) => path.startsWith(folder + sep));
  const rootOf = (path: string): string[] =>
    includes.flatMap(({ folder }) => (path.startsWith(folder + sep) ? folder : [])).slice(0, 1);
  const roots = [...new Set([...own].flatMap(rootOf))];
  const others = roots.flatMap((root) =>
    listFiles(root, /\.proto$/)
      .filter((name) => !own.has(join(root, name)))
      .map((name) => {
        const folders = [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
        const whole = folders.find(
          (each) => isForOthers(basename(each)) && !holdsOwn(join(root, each)),
        );
        return `!${relativePath(base, join(root, whole ?? name))}`;
      }),
  );
  return [...roots.map((root) => relativePath(base, root)).sort(), ...[...new Set(others)].sort()];
}

function collecting<T>(problems: Problem[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.push(...error.problems);
    return undefined;
  }
}

/**
 * A repository may hold protos that are never built together, such as two copies of one package.
 * Each file that has a problem is left out, with those that import it, until the rest are sound.
 */
function readTogether(
  files: Located[],
  includes: Include[],
  cwd: string,
  parsed: Map<string, ProtoFile>,
  leftOut: Problem[],
): Pick<Layout, "own" | "schema"> {
  const roots = includes.map((include) => folderRoot(include, cwd));
  const pathOf = (name: string): string => findImport(includes, name) ?? "";
  // Of two copies, the later is at fault, and the one nearer the top is likelier to be the original.
  let kept = files
    .toSorted((a, b) => a.path.split(sep).length - b.path.split(sep).length)
    .flatMap((file) => {
      const name = importName(includes, file.path);
      return name === undefined ? [] : [{ ...file, name }];
    });
  while (kept.length > 0) {
    const problems: Problem[] = [];
    const wanted = kept.map(({ name }) => ({ name, place: () => ({ file: name, line: 1 }) }));
    const read = readProtos(roots, wanted, problems, parsed).files;
    const schema = collecting(problems, () => link(read, problems));
    if (schema && problems.length === 0)
      return { schema, own: new Map(kept.map(({ name, proto }) => [name, proto])) };
    leftOut.push(...problems.filter(({ file }) => file !== undefined));
    const faulty = new Set(problems.map(({ file = "" }) => resolve(cwd, file)));
    const imports = [...read].map(
      ([name, file]) => [pathOf(name), file.imports.map(pathOf)] as const,
    );
    for (const path of faulty)
      for (const [importer, paths] of imports) if (paths.includes(path)) faulty.add(importer);
    const sound = kept.filter(({ path }) => !faulty.has(path));
    kept = sound.length < kept.length ? sound : [];
  }
  failOn(leftOut);
  throw new InputError("No .proto file here can be read. Name their folder with --proto.");
}
