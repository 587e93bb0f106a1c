// What buf.yaml (v1 and v2) and buf.work.yaml say about where the protos are.
import { posix } from "node:path";
import { parse } from "yaml";
import { InputError } from "../../base/problems.js";
import { type BufConfig, bufSchema } from "./buf-shape.js";

export const BUF_FILE = /(^|\/)buf(\.work)?\.yaml$/;

/** An import root. Paths are relative to the same folder as those given to `bufModules`. */
export interface BufModule {
  folder: string;
  /** Where it has any, only these folders of it count. */
  includes: string[];
  excludes: string[];
}

function isWithin(folder: string, path: string): boolean {
  return folder === "." || `${path}/`.startsWith(`${folder}/`);
}

/** `configs` are the paths of buf's files. Only the outermost count, with the modules they name. */
export function bufModules(
  configs: string[],
  read: (path: string) => { file: string; text: string },
): BufModule[] {
  const modulesOf = (path: string): BufModule[] => {
    const { directories, modules, build } = parseConfig(read(path)) ?? {};
    const from = (paths?: string[] | null): string[] =>
      (paths ?? []).map((each) => posix.join(posix.dirname(path), each, "x", ".."));
    const whole = (folder: string): BufModule => ({ folder, includes: [], excludes: [] });
    if (path.endsWith(".work.yaml")) {
      return from(directories).flatMap((folder) => {
        const own = posix.join(folder, "buf.yaml");
        return configs.includes(own) ? modulesOf(own) : [whole(folder)];
      });
    }
    if (modules?.length) {
      return modules.map((module) => ({
        folder: from([module.path]).join(),
        includes: from(module.includes),
        excludes: from(module.excludes),
      }));
    }
    const roots = from(build?.roots?.length ? build.roots : ["."]);
    return roots.map((folder) => ({ ...whole(folder), excludes: from(build?.excludes) }));
  };
  const outranks = (outer: string, inner: string): boolean =>
    posix.dirname(outer) === posix.dirname(inner)
      ? outer.length > inner.length
      : isWithin(posix.dirname(outer), inner);
  return configs
    .filter((path) => !configs.some((other) => outranks(other, path)))
    .flatMap(modulesOf);
}

function parseConfig({ file, text }: { file: string; text: string }): BufConfig {
  let line = 1;
  try {
    return bufSchema.parse(parse(text, { logLevel: "error" }));
  } catch (error) {
    line = (error as { linePos?: { line: number }[] }).linePos?.[0]?.line ?? 1;
  }
  const message =
    "This is not a buf configuration that capword can read. Mend it, or name the folders of the protos under protocol.include.";
  throw new InputError([{ file, line, message }]);
}

/** The module that builds this file. */
export function moduleOf(modules: BufModule[], path: string): BufModule | undefined {
  const holds = (folder: string): boolean => isWithin(folder, path);
  return modules.find(
    ({ folder, includes, excludes }) =>
      holds(folder) && (includes.length === 0 || includes.some(holds)) && !excludes.some(holds),
  );
}
