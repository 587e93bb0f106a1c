// Tells a project's own protos from those that it vendors, builds or tests with.
import { dirname, join } from "node:path";
import { isFile } from "../../base/files.js";
import { gitIn } from "../../check/git/run.js";
import type { ProtoFile } from "../../load/proto/declarations.js";
import { isForeign, listFiles } from "../../load/reader.js";

const VENDORED =
  /(^|\/)_?(vendor(ed)?|(third|3rd)[-_]?party|externals?|deps|site-packages|Pods)\//i;
const FOR_TESTS =
  /(^|\/)_*(tests?|testing|test[-_]?(data|protos?|pb)|fixtures?|e2e|examples?|samples?)_*\/|(^|\/)(test(_\w+)?|\w+_test)\.proto$/i;
const BUILT = /(^|\/)(target|dist|build)\//;
const OTHERS_PACKAGES =
  /^(google\.(protobuf|api|rpc|type|longrunning)|grpc\.(health|reflection|gateway)|buf\.validate|validate|gogoproto)(\.|$)/;

/** The items that pass, or all of them where none does. */
function preferring<T>(items: T[], passes: (item: T) => boolean): T[] {
  const passing = items.filter(passes);
  return passing.length > 0 ? passing : items;
}

/** Paths from `folder`. In a repository, git knows better than a folder's name what was built. */
export function sourceProtos(folder: string, isInRepository: boolean): string[] {
  const mayBeOwn = (name: string): boolean => !isOutsideGoModule(folder, name);
  const known = (...which: string[]): string[] =>
    gitIn(folder)
      .lines(["ls-files", "-z", ...which, "--", "*.proto"])
      .filter((name) => !name.split("/").some(isForeign) && isFile(join(folder, name)))
      .filter(mayBeOwn);
  const tracked = isInRepository ? known("--cached") : [];
  const unignored =
    tracked.length > 0 || !isInRepository ? tracked : known("--others", "--exclude-standard");
  return unignored.length > 0
    ? [...new Set(unignored)]
    : preferring(listFiles(folder, /\.proto$/).filter(mayBeOwn), (name) => !BUILT.test(name));
}

/** Go gives `vendor` and `testdata` their meaning, so they are no last resort, as `deps` may be. */
function isOutsideGoModule(folder: string, name: string): boolean {
  const folders = name.split("/").slice(0, -1);
  const end = folders.findIndex((each) => each === "vendor" || each === "testdata");
  return folders
    .slice(0, end + 1)
    .some((_, depth) =>
      ["go.mod", "go.work"].some((file) => isFile(join(folder, ...folders.slice(0, depth), file))),
    );
}

export function withoutVendoredOrTests(names: string[]): string[] {
  return preferring(
    preferring(names, (name) => !VENDORED.test(name)),
    (name) => !FOR_TESTS.test(name),
  );
}

/** Whether a folder's name says that no proto of the project's own will ever be put in it. */
export function isForOthers(folder: string): boolean {
  return [VENDORED, FOR_TESTS, BUILT, /(^|\/)google\//].some((each) => each.test(`${folder}/`));
}

/** Leaves out copies of packages that everyone imports, unless the project is of that family. */
export function withoutCopies<T extends { proto: ProtoFile }>(files: T[]): T[] {
  const family = ({ proto }: T): string | undefined => proto.package.split(".")[0];
  const own = new Set(
    files.filter(({ proto }) => !OTHERS_PACKAGES.test(proto.package)).map(family),
  );
  return preferring(
    files,
    (file) => !OTHERS_PACKAGES.test(file.proto.package) || own.has(family(file)),
  );
}

/** The nearest folder around the file that has this manifest, or else `root`. */
export function packageAround(path: string, manifest: string, root: string): string {
  let folder = dirname(path);
  while (folder.length > root.length && !isFile(join(folder, manifest))) folder = dirname(folder);
  return folder;
}
