// Builds dist/: the command line in chunks, the library, and its types.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, resolve } from "node:path";
import { type BuildOptions, build, type Plugin, type RolldownOutput } from "rolldown";
import { templateModule } from "./precompile.js";
import { SHAPES, shapeModule } from "./shapes.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const require = createRequire(import.meta.url);

/** These and their static imports are one chunk. Whatever else `import()` names loads on demand. */
const START_UP = ["src/check/check.ts", "src/cli/main.ts"];

const startUp: Plugin = {
  name: "start-up",
  resolveId: (source) => (source === "start-up" ? "\0start-up" : null),
  load: (id) =>
    id === "\0start-up"
      ? START_UP.map((path) => `import ${JSON.stringify(resolve(path))};`).join("\n")
      : null,
};

/** `load` is synchronous and cannot use `import()`, so it requires each of these on first use. */
const LAZY = [
  {
    source: "src/load/proto/descriptors.ts",
    bundle: "descriptors.cjs",
    names: ["readDescriptors"],
  },
  { source: "src/load/registry/examples.ts", bundle: "examples.cjs", names: ["resolveExamples"] },
  {
    source: "src/load/registry/shape-faults.ts",
    bundle: "shape-faults.cjs",
    names: ["shapeFaults"],
  },
  { source: "src/contract/lock/damage.ts", bundle: "damage.cjs", names: ["damagedPath"] },
  { source: "src/emit/rust/gate.ts", bundle: "rust-gate.cjs", names: ["rustGate"] },
  {
    source: "src/contract/ranges.ts",
    bundle: "ranges.cjs",
    names: ["rangeFault", "isInRange", "spansOf", "isWithin"],
  },
];

/** Stands in for each lazy file, but for the one that is being built. */
const lazyBundles = (own?: string): Plugin => ({
  name: "lazy-bundles",
  resolveId: (id) =>
    LAZY.some(({ bundle }) => id === `./${bundle}`) ? { id, external: true } : null,
  load(id) {
    const lazy = LAZY.find(({ source }) => source !== own && resolve(id) === resolve(source));
    return lazy?.names
      .map(
        (name) =>
          `export const ${name} = (...args) => require("./${lazy.bundle}").${name}(...args);`,
      )
      .join("\n");
  },
});

const templates: Plugin = {
  name: "templates",
  load(id) {
    if (id.endsWith("?raw"))
      return { code: readFileSync(id.slice(0, -"?raw".length), "utf8"), moduleType: "text" };
    if (id.endsWith(".hbs"))
      return { code: templateModule(readFileSync(id, "utf8"), id), moduleType: "js" };
    return null;
  },
};

const shapes: Plugin = {
  name: "shapes",
  load(id) {
    const shape = SHAPES.find(({ source }) => resolve(id) === resolve(source));
    return shape && shapeModule(shape);
  },
};

/** Node reads ASCII faster than any other text, and V8 scans it faster. */
const ascii: Plugin = {
  name: "ascii",
  generateBundle(_, files) {
    for (const file of Object.values(files)) {
      if (file.type !== "chunk") continue;
      file.code = file.code.replace(
        /[\u0080-\uffff]/g,
        (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
      );
    }
  },
};

/** The licences of the packages that dist/ holds. */
function licences(bundles: RolldownOutput[]): string {
  const folders = bundles
    .flatMap(({ output }) =>
      output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : [])),
    )
    .flatMap(
      (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/"))?.[0] ?? [],
    );
  return [...new Set([...folders, resolve("node_modules/tree-sitter-rust")])]
    .sort()
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map(
          (name) =>
            `${folder.replace(/^.*node_modules./, "")}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`,
        ),
    )
    .join("\n\n---\n\n");
}

const common = {
  platform: "node",
  transform: { target: "node20" },
  // An import that cannot be found would otherwise be only a warning.
  onLog: (level, log, report) => report(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log),
} satisfies BuildOptions;

// Node starts CommonJS sooner than ES modules.
const commonJs = { format: "cjs", strict: true, minify: true, comments: false } as const;

// yaml's build for Node reads process.env for every token, which is most of its time.
const quickYaml = { alias: { yaml: resolve("node_modules/yaml/browser/index.js") } };

rmSync("dist", { recursive: true, force: true });

const commandLine = await build({
  ...common,
  input: "start-up",
  preserveEntrySignatures: false,
  checks: { ineffectiveDynamicImport: false },
  plugins: [startUp, templates, shapes, lazyBundles(), ascii],
  external: ["ts-morph", "web-tree-sitter"],
  resolve: quickYaml,
  // Otherwise the parts of yaml that only `add` needs are in the start-up chunk.
  treeshake: { moduleSideEffects: [{ test: /node_modules.yaml.browser/, sideEffects: false }] },
  transform: { ...common.transform, define: { CAPWORD_VERSION: JSON.stringify(version) } },
  output: {
    ...commonJs,
    dir: "dist",
    entryFileNames: "cli.cjs",
    chunkFileNames: "cli-[name].cjs",
    dynamicImportInCjs: false,
  },
});

const lazy = await Promise.all(
  LAZY.map(({ source, bundle }) =>
    build({
      ...common,
      input: source,
      plugins: [templates, lazyBundles(source)],
      resolve: quickYaml,
      output: { ...commonJs, file: `dist/${bundle}` },
    }),
  ),
);

await build({
  ...common,
  input: "src/cli/launch.ts",
  external: ["./cli.cjs"],
  output: { ...commonJs, file: "dist/capword.cjs", postBanner: "#!/usr/bin/env node" },
});
await build({
  ...common,
  input: "src/verify/spawner-main.ts",
  output: { ...commonJs, file: "dist/spawner.cjs" },
});
chmodSync("dist/capword.cjs", 0o755);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licences([commandLine, ...lazy]));
copyFileSync("node_modules/tree-sitter-rust/tree-sitter-rust.wasm", "dist/tree-sitter-rust.wasm");

await build({
  ...common,
  input: "src/api/index.ts",
  plugins: [templates, shapes],
  external: (id) => !id.startsWith(".") && !isAbsolute(id),
  output: { format: "esm", dir: "dist" },
});

const tsc = require.resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly", "--noCheck"], { stdio: "inherit" });
