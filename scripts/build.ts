// Builds dist/: the command line as one bundle, the library, and its types.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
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

/** The licences of the packages that a bundle holds. */
function licences({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)]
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
  outfile: "dist/capword.cjs",
  format: "cjs",
  banner: { js: "#!/usr/bin/env node" },
  define: { CAPWORD_VERSION: JSON.stringify(version) },
  minify: true,
  metafile: true,
});
chmodSync("dist/capword.cjs", 0o755);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licences(metafile));

await build({
  ...common,
  entryPoints: ["src/index.ts"],
  outfile: "dist/index.js",
  format: "esm",
  packages: "external",
});

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly", "--noCheck"], { stdio: "inherit" });
