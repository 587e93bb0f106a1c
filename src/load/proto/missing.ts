// Types that no file declares, in files that have an import which was not found.
import { posix } from "node:path";
import type { Place } from "../../base/problems.js";
import { type ProtoFile, qualified } from "./declarations.js";
import { outerScope } from "./symbols.js";

export interface MissingType {
  /** Its likeliest full name, and the package in that. */
  name: string;
  package: string;
  /** The import that most likely declares it. */
  from: string;
  place(): Place;
}

/** An item of `packages` may also be one type's full name. */
export function inPackages(packages: string[], name: string): boolean {
  return packages.some((each) => `${name}.`.startsWith(`${each}.`));
}

/** What to list under `external` for this type: its package, unless that holds one of `watched`. */
export function externalItem(type: MissingType, watched: string[]): string {
  const isShared = !type.package || watched.some((name) => inPackages([type.package], name));
  return isShared ? type.name : type.package;
}

/** By protobuf's custom, a package is in lower case and a type is not. */
function packageIn(name: string): string {
  return /^(?:[a-z_]\w*\.)*/.exec(name)?.[0].slice(0, -1) ?? "";
}

/** `missing` leads from each import that was not found to the file that has its line. */
export function missingType(
  written: string,
  file: ProtoFile,
  missing: Map<string, ProtoFile>,
  external: string[],
): MissingType {
  const name = fullName(written, file, [...missing.keys()], external);
  const parts = new Set(name.toLowerCase().split("."));
  const likeness = (path: string): number =>
    path.split(/[/.]/).filter((part) => parts.has(part) || parts.has(part.replaceAll("_", "")))
      .length;
  const [from = ""] = [...missing.keys()].sort((a, b) => likeness(b) - likeness(a));
  const place = (): Place => (missing.get(from) ?? file).locate(`import ${from}`);
  return { name, package: packageIn(name), from, place };
}

/** A name may be relative to any package around its file. An import's folder tells which. */
function fullName(written: string, file: ProtoFile, imports: string[], external: string[]): string {
  if (written.startsWith(".")) return written.slice(1);
  const candidates: string[] = [];
  for (let scope = file.package; scope; scope = outerScope(scope))
    candidates.push(qualified(scope, written));
  const folders = imports.map((path) => `.${posix.dirname(path).replaceAll("/", ".")}`);
  const byFolder = candidates.find((name) =>
    folders.some((folder) => folder.endsWith(`.${packageIn(name)}`)),
  );
  if (byFolder !== undefined) return byFolder;
  if (packageIn(written) === "") return qualified(file.package, written);
  return [...candidates, written].findLast((name) => inPackages(external, name)) ?? written;
}
