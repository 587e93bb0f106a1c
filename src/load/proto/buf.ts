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

/**
 * `configs` are the paths of buf's files, and `start` is the folder that the search began in.
 *
 * One that stands below another is ignored, as buf ignores it when run in the outer folder. But a
 * file above `start` may be another project's. It overrules one below it only if it names a
 * module there. So from app/, both of these count, and app/buf.yaml decides for all below app/:
 *
 *   buf.yaml        modules: [{ path: tools }]
 *   app/buf.yaml    modules: [{ path: proto }]
 */
export function bufModules(
  configs: string[],
  read: (path: string) => { file: string; text: string },
  start = ".",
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
        folder: from([module.path ?? "."]).join(),
        includes: from(module.includes),
        excludes: from(module.excludes),
      }));
    }
    const roots = from(build?.roots?.length ? build.roots : ["."]);
    return roots.map((folder) => ({ ...whole(folder), excludes: from(build?.excludes) }));
  };
  const overrules = (outer: string, inner: string): boolean => {
    const [outerFolder, innerFolder] = [posix.dirname(outer), posix.dirname(inner)];
    if (outerFolder === innerFolder) return outer !== inner && outer.endsWith(".work.yaml");
    if (!isWithin(outerFolder, innerFolder)) return false;
    return (
      isWithin(start, outerFolder) ||
      modulesOf(outer).some(({ folder }) => isWithin(innerFolder, folder))
    );
  };
  const counted = configs.filter((path) => !configs.some((other) => overrules(other, path)));
  return counted.flatMap((path) => {
    const below = counted
      .filter((other) => other !== path && isWithin(posix.dirname(path), other))
      .map((other) => posix.dirname(other));
    return modulesOf(path).map((each) => ({ ...each, excludes: [...each.excludes, ...below] }));
  });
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
