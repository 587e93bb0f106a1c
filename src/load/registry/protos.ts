// Reads the protos that the registry's `protocol` points to.
import { dirname, posix, resolve } from "node:path";
import type { Problem } from "../../model/problems.js";
import type { Project } from "../../model/project.js";
import { withSlashes } from "../paths.js";
import { folderRoot, readProtos } from "../proto/files.js";
import { link, type Schema } from "../proto/link.js";
import { isFile, isFolder, relativePath } from "../text-file.js";
import { descriptorFiles } from "./descriptors.js";
import type { ProtocolData } from "./schema.js";
import type { Registry } from "./validate.js";

/** Returns nothing where it reported a problem. The files that it read go to `paths.protos`. */
export function readSchema(
  registry: Registry,
  data: ProtocolData,
  paths: Project["paths"],
): Schema | undefined {
  const base = dirname(paths.registry);
  const problems: Problem[] = [];
  const folders = (data.include?.length ? data.include : ["."]).map((written = ".", index) => {
    const folder = resolve(base, withSlashes(written));
    if (!isFolder(folder)) {
      const message = `There is no folder ${written}. Paths are relative to the registry.`;
      problems.push({ ...registry.place(["protocol", "include", index]), message });
    }
    return folder;
  });
  const roots = folders.map((folder) => folderRoot(folder, paths.cwd));

  /** A file may be named as it is imported, or from the registry's folder. */
  const importName = (written = ""): string => {
    const name = posix.normalize(withSlashes(written));
    if (folders.some((folder) => isFile(resolve(folder, name)))) return name;
    const inRoots = folders.map((folder) => relativePath(folder, resolve(base, name)));
    return (isFile(resolve(base, name)) && inRoots.find((path) => !path.startsWith("../"))) || name;
  };

  let schema: Schema | undefined;
  paths.include = folders;
  if (data.descriptors !== undefined) {
    schema = link(descriptorFiles(registry, data.descriptors, roots, paths, problems), problems);
  } else if (problems.length === 0) {
    const names = data.files?.map(importName) ?? roots[0]?.list() ?? [];
    const wanted = names.map((name, index) => ({
      name,
      place: () => registry.place(["protocol", "files", index]),
    }));
    if (wanted.length === 0) {
      const message =
        'There is no .proto file to read. Name their folder first under "include", or list them under "files".';
      problems.push({ ...registry.place(["protocol", "include"]), message });
    }
    const { files, paths: read } = readProtos(roots, wanted, problems);
    paths.protos = read;
    schema = link(files, problems);
  }
  registry.problems.push(...problems);
  return problems.length === 0 ? schema : undefined;
}
