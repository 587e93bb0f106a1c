import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CORPUS } from "./needs.js";
import { loadFiles } from "./projects.js";

/** A protocol's releases, oldest first, each with the `protocol` section that reads it in place. */
export function releasesOf(name) {
  const { releases } = JSON.parse(readFileSync(join(CORPUS, name, "truth.json"), "utf8"));
  return releases.map((release) => {
    const include = [release.dir, "include"]
      .map((folder) => join(CORPUS, name, folder))
      .filter(existsSync);
    const protocol = {
      include,
      files: release.files,
      [name === "csi" ? "calls" : "sends"]: release.roots,
    };
    return { ...release, protocol };
  });
}

export function loadRelease({ protocol }, registry = {}) {
  return loadFiles({ "capabilities.yaml": JSON.stringify({ format: 1, protocol, ...registry }) });
}

export const PROTOCOLS = ["buildkit", "opamp", "csi"];
