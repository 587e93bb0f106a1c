// The bin. Compiling the bundle would be a third of a small check, so the build leaves V8's
// bytecode beside it. Another version of V8 rejects that, and compiles as usual.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

// Most runs are too short to repay frequent garbage collection, or early optimising. V8 complains
// of flags that it does not know, so only Node 20's gets them.
if (process.versions.v8.startsWith("11.")) {
  setFlagsFromString("--semi-space-growth-factor=16");
  setFlagsFromString("--interrupt-budget=3000000");
}

// The build leaves only ASCII in it, which is the quickest to read.
const filename = join(__dirname, "cli.cjs");
const cache = `${filename}.v8`;
const script = new Script(
  `(function (require, importMetaUrl) {${readFileSync(filename, "latin1")}\n})`,
  {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  },
);
if (process.env.CAPWORD_WRITE_CACHE)
  process.on("exit", () => writeFileSync(cache, script.createCachedData()));
script.runInThisContext()(require, pathToFileURL(filename).href);
