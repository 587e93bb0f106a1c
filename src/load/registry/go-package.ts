// The package clause of the Go outputs.

import { dirname, posix } from "node:path";
import { groupBy } from "../../base/collections.js";
import { withSlashes } from "../../base/paths.js";
import type { Output } from "../../contract/project.js";
import type { Registry } from "./validate.js";

const KEYWORDS =
  `_ break case chan const continue default defer else fallthrough for func go goto if
  import interface map package range return select struct switch type var`.split(/\s+/);

/** An output as the registry writes it. */
export interface GoOutput {
  output: Output;
  path: string;
  package?: string;
}

/** Sets each output's `package`. A folder has one, which either of its outputs may give. */
export function resolvePackages(registry: Registry, outputs: GoOutput[]): void {
  for (const group of groupBy(outputs, ({ output }) => dirname(output.path)).values()) {
    const first = group.find((each) => each.package !== undefined) ?? group[0];
    const name = first && packageOf(registry, first);
    for (const each of group) {
      each.output.package = name;
      if (each.package !== undefined && each.package !== name)
        registry.reject(
          ["outputs", each.output.name, "package"],
          `The ${first?.output.name} output puts package ${name} in this folder, and Go allows a folder only one. Remove this "package".`,
        );
    }
  }
}

function packageOf(registry: Registry, { output, path, package: given }: GoOutput): string {
  const at = ["outputs", output.name];
  // From the path as it is written: the folders around the registry may differ between clones.
  const folder = posix.basename(posix.dirname(posix.normalize(withSlashes(path))));
  const name = given ?? folder;
  if (/^[\p{L}_][\p{L}\p{Nd}_]*$/u.test(name) && !KEYWORDS.includes(name)) return name;
  const fix = `Write { path: ${path}, package: NAME }.`;
  if (given !== undefined)
    registry.reject(
      [...at, "package"],
      `"${name}" cannot name a Go package. Use letters, digits and _, start with a letter, and use no keyword.`,
    );
  else if (/^\.*$/.test(folder))
    registry.reject(
      at,
      `This path names no folder to call the Go package after, and a clone's folder may have any name. ${fix}`,
    );
  else registry.reject(at, `The folder's name, "${name}", cannot name a Go package. ${fix}`);
  return name;
}
