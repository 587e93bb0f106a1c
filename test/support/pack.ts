import { cpSync } from "node:fs";
import { join } from "node:path";
import { page } from "./docs.js";
import { ROOT } from "./folder.js";

/** Packs a copy of the built package in `target`, without building again. Gives the tarball's name. */
export function pack(target) {
  const { files } = JSON.parse(page("package.json"));
  for (const name of ["package.json", "README.md", "LICENSE", ...files])
    cpSync(join(ROOT, name), join(target.path, name), { recursive: true });
  target.edit("package.json", /"prepare"/, '"built"');
  return JSON.parse(target.must("npm", ["pack", "--json"]))[0].filename;
}
