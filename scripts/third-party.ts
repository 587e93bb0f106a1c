import { readdirSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Plugin } from "rolldown";

const GRAMMAR = resolve("node_modules/tree-sitter-rust/tree-sitter-rust.wasm");

/** A plugin that adds Rust's grammar to dist/, and the licence of each package that dist/ holds. */
export const thirdParty: Plugin = {
  name: "third-party",
  generateBundle(_, files) {
    const modules = Object.values(files).flatMap((file) =>
      file.type === "chunk" ? file.moduleIds : [],
    );
    const folders = new Set([...modules, GRAMMAR].flatMap((path) => packageFolder(path) ?? []));
    const source = [...folders].sort().flatMap(licencesIn).join("\n\n---\n\n");
    this.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.txt", source });
    this.emitFile({ type: "asset", fileName: basename(GRAMMAR), source: readFileSync(GRAMMAR) });
  },
};

function packageFolder(path: string): string | undefined {
  return /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/"))?.[0];
}

function licencesIn(folder: string): string[] {
  const name = folder.replace(/^.*node_modules\//, "");
  return readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => `${name}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`);
}
