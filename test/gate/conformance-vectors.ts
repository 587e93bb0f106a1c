// Reads the vectors that test/gate/conformance/README.md describes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/folder.js";

const FOLDER = join(ROOT, "test/gate/conformance");

export const VECTORS = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".json"))
  .map((name) => {
    const vectors = JSON.parse(readFileSync(join(FOLDER, name), "utf8"));
    return { ...vectors, name, data: vectors.data.join("\n") };
  });
