// Reads the vectors that test/gate/conformance/README.md describes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/folder.js";
import { loadFiles } from "../support/projects.js";

const FOLDER = join(ROOT, "test/gate/conformance");

export const VECTORS = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".json"))
  .map((name) => {
    const vectors = JSON.parse(readFileSync(join(FOLDER, name), "utf8"));
    const { contract } = loadFiles({
      "capabilities.yaml": JSON.stringify(vectors.registry),
      "t.proto": vectors.proto.join("\n"),
    });
    return { ...vectors, name, contract };
  });
