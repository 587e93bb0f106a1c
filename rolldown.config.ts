// Builds the library as ES modules, and the command line as CommonJS with its dependencies bundled in.
// The package has no V8 bytecode, because Node 20's patch releases accept each other's and then crash.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig, type RolldownOptions } from "rolldown";
import manifest from "./package.json" with { type: "json" };
import { templates } from "./scripts/templates.js";
import { thirdParty } from "./scripts/third-party.js";

/** `import text from "./a.css?raw"`, as in Vite, which runs the tests. */
const raw = {
  name: "raw",
  load: (id: string) =>
    id.endsWith("?raw")
      ? { code: readFileSync(id.replace(/\?raw$/, ""), "utf8"), moduleType: "text" }
      : undefined,
};

const common = {
  platform: "node",
  moduleTypes: { ".hbs": "js" },
  transform: { target: "node20", define: { CAPWORD_VERSION: JSON.stringify(manifest.version) } },
  // An import that cannot be found would otherwise be only a warning.
  onLog: (level, log, report) => report(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log),
} satisfies RolldownOptions;

export default defineConfig([
  {
    ...common,
    input: { capword: "src/cli/main.ts" },
    plugins: [raw, templates, thirdParty],
    external: ["ts-morph", "web-tree-sitter"],
    // yaml's build for Node reads process.env for every token, which is most of its time.
    resolve: { alias: { yaml: resolve("node_modules/yaml/browser/index.js") } },
    output: {
      cleanDir: true,
      format: "cjs",
      strict: true,
      minify: true,
      dynamicImportInCjs: false,
      entryFileNames: "[name].cjs",
      chunkFileNames: "cli-[name].cjs",
    },
  },
  {
    ...common,
    input: "src/api/index.ts",
    plugins: [raw, templates],
    external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
  },
]);
