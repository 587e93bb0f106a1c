// Finds a folder for the Go outputs: a package of their own, in the module that sends.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { groupBy } from "../../base/collections.js";
import { isFile, isFolder, readText } from "../../base/files.js";
import { hasMark } from "../../emit/mark.js";
import { packageAround } from "./own-files.js";

/** Modules that only serve the build, and folders that Go itself passes over. */
const NOT_SHIPPED = /(^|\/)(_[^/]*|tools?|hack|scripts)\/(.*\/)?go\.mod$/;
/** By custom, these only pin or run tools. */
const FOR_TOOLS = /(^|\/)(tools?|magefile)\.go$/;
const USES_PROTOBUF = /^(?!\s*(module|\/\/)|.*\/\/ indirect).*(protobuf|grpc|connectrpc)/m;

/** `names` are the project's own files, from `root`. `base` is the registry's folder. */
export function goPackage(root: string, base: string, names: string[]): string | undefined {
  const module = likeliestModule(root, base, names);
  if (module === undefined) return undefined;
  // What lies under `internal` is no part of the module's API, unless `internal` is a module itself.
  const internal = join(module, "internal");
  const parent = isFile(join(internal, "go.mod")) ? module : internal;
  let folder = join(parent, "caps");
  for (let count = 2; !isFree(folder); count++) folder = join(parent, `caps${count}`);
  return folder;
}

function likeliestModule(root: string, base: string, names: string[]): string | undefined {
  const code = names.filter((name) => name.endsWith(".go") && !FOR_TOOLS.test(name));
  const files = groupBy(
    code.map((name) => join(root, name)),
    (path) => packageAround(path, "go.mod", root),
  );
  const workspace = usedByWorkspace(root);
  const modules = names
    .filter((name) => basename(name) === "go.mod" && !NOT_SHIPPED.test(name))
    .flatMap((name) => {
      const folder = dirname(join(root, name));
      const text = readText(join(root, name), name);
      const size = files.get(folder)?.length ?? 0;
      // With no code, a module is new, or else it only pins something, such as a site's theme.
      if (text === undefined || (size === 0 && /^(require|tool)\b/m.test(text))) return [];
      return {
        folder,
        size,
        isNear: Number((folder + sep).startsWith(base + sep)),
        isUsed: Number(workspace.includes(folder)),
        usesProtobuf: Number(USES_PROTOBUF.test(text)),
      };
    });
  return modules.sort(
    (a, b) =>
      b.isNear - a.isNear ||
      b.isUsed - a.isUsed ||
      b.usesProtobuf - a.usesProtobuf ||
      b.size - a.size,
  )[0]?.folder;
}

/** The folders that go.work lists, as `use ./a` or in `use ( … )`. */
function usedByWorkspace(root: string): string[] {
  const text = (readText(join(root, "go.work"), "go.work") ?? "").replace(/\/\/.*/g, "");
  return [...text.matchAll(/^\s*use\b\s*(\([^)]*|.*)/gm)]
    .flatMap(([, listed = ""]) => listed.match(/"[^"]*"|[^\s("]+/g) ?? [])
    .map((folder) => resolve(root, folder.replaceAll('"', "")));
}

/** Someone else's Go files may be of another package, or declare a name such as `Peer`. */
function isFree(folder: string): boolean {
  if (!isFolder(folder)) return !existsSync(folder);
  return readdirSync(folder)
    .filter((name) => /\.go$|^go\.mod$/.test(name))
    .map((name) => join(folder, name))
    .every((path) => isFile(path) && hasMark(readText(path, path) ?? ""));
}
