import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/folder.js";

const LAYERS =
  `support model lock semantics load git compare fleet verify rules history scan emit adopt report
  steps commands index cli`.split(/\s+/);
const PURE = ["model", "semantics", "compare", "rules", "history", "emit", "report"];
/** What reads the disk, or starts a process. */
const IMPURE = /^(load|git|scan)\/|^support\/files|^lock\/file|^fleet\/read\/|^verify\/(?!results)/;
const OWNERS = {
  "@bufbuild/protobuf": "load",
  "@bufbuild/protobuf/wkt": "load",
  luxon: "fleet",
  yaml: "load",
  "ts-morph": "scan",
  commander: "cli",
};

const layerOf = (path) => path.split(/[/.]/)[0];
const sources = readdirSync(join(ROOT, "src"), { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({
    path: path.replaceAll("\\", "/"),
    text: readFileSync(join(ROOT, "src", path), "utf8"),
  }));

test.each(sources)("$path imports only what its layer may", ({ path, text }) => {
  const layer = layerOf(path);
  expect(LAYERS).toContain(layer);
  for (const [, name] of text.matchAll(/(?:from |import\()"([^"$]+)"[;)]/g)) {
    if (name.startsWith(".") && !/\.hbs$|\?raw$/.test(name)) {
      const target = posix.join(posix.dirname(path), name);
      expect(LAYERS.indexOf(layerOf(target)), name).toBeLessThanOrEqual(LAYERS.indexOf(layer));
      if (PURE.includes(layer)) expect(target).not.toMatch(IMPURE);
    }
    if (name.startsWith("node:")) expect(PURE, name).not.toContain(layer);
    if (Object.hasOwn(OWNERS, name)) expect(layer, name).toBe(OWNERS[name]);
  }
  if (layer !== "cli") expect(text).not.toMatch(/console\.|process\.(exit|stdout|stderr)/);
});
