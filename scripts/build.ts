// Builds dist/: the command line as one bundle, the library, and its types.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { writeBytecode } from "./bytecode.js";
import { templateModule } from "./precompile.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));

const templates: Plugin = {
  name: "templates",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path, suffix }) =>
      suffix === "?raw" ? { contents: readFileSync(path), loader: "text" } : undefined,
    );
    bundler.onLoad({ filter: /\.hbs$/ }, ({ path }) => ({
      contents: templateModule(readFileSync(path, "utf8"), path),
    }));
  },
};

const common: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  plugins: [templates],
  logLevel: "warning",
};

/** The licences of the packages that dist/ holds. */
function licences({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set([...folders, "node_modules/tree-sitter-rust"])]
    .sort()
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map(
          (name) =>
            `${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`,
        ),
    )
    .join("\n\n---\n\n");
}

rmSync("dist", { recursive: true, force: true });

const { metafile } = await build({
  ...common,
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/cli.cjs",
  format: "cjs",
  banner: { js: '"use strict";' },
  // yaml's build for Node reads process.env for every token, which is most of its time.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  external: ["ts-morph", "web-tree-sitter"],
  // Loading a large CommonJS package through import() would scan it for its exports first.
  supported: { "dynamic-import": false },
  define: { CAPWORD_VERSION: JSON.stringify(version), "import.meta.url": "importMetaUrl" },
  minify: true,
  metafile: true,
});
// esbuild escapes what is not ASCII everywhere but in regular expressions.
const escapeUnit = (unit: string): string =>
  `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync(
  "dist/cli.cjs",
  readFileSync("dist/cli.cjs", "utf8").replace(/[\u0080-\uffff]/g, escapeUnit),
);

await build({
  ...common,
  entryPoints: ["src/cli/launch.ts"],
  outfile: "dist/capword.cjs",
  format: "cjs",
  banner: { js: "#!/usr/bin/env node" },
});
chmodSync("dist/capword.cjs", 0o755);
writeBytecode();
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licences(metafile));
copyFileSync("node_modules/tree-sitter-rust/tree-sitter-rust.wasm", "dist/tree-sitter-rust.wasm");

await build({
  ...common,
  entryPoints: ["src/index.ts"],
  outdir: "dist",
  format: "esm",
  splitting: true,
  packages: "external",
  supported: { "import-attributes": true },
});

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly", "--noCheck"], { stdio: "inherit" });
