// Proposes outputs for the languages that a repository has, where their code can import them.
import { dirname, join, sep } from "node:path";
import { groupBy } from "../../base/collections.js";
import { isFile, readText } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import type { Repository } from "../../check/git/repository.js";
import type { Language } from "../../contract/contract.js";
import { hasMark } from "../../emit/mark.js";
import { isForeign, listFiles } from "../../load/reader.js";
import { NOT_OURS } from "./discover.js";
import { goPackage } from "./go-package.js";
import { packageAround } from "./own-files.js";

const CODE = {
  typescript: { source: /(?<!\.config)\.([cm]?ts|tsx)$/, manifest: "package.json" },
  rust: { source: /(?<!(^|\/)build)\.rs$/, manifest: "Cargo.toml" },
};
const PROTOBUF_LIBRARY = /protobuf|ts-proto|prost|tonic|grpc|connectrpc/;

/** Each output's path from `base`, the registry's folder. `imported` has the files of old constants. */
export function proposeOutputs(
  base: string,
  repository: Repository | undefined,
  imported: Partial<Record<Language, string>>,
  hasProtocol: boolean,
): Record<string, string> {
  const root = repository?.root ?? base;
  const names = (
    repository?.git.lines(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]) ??
    listFiles(base, /\.([cm]?ts|tsx|rs|go|mod)$/)
  ).filter((name) => !NOT_OURS.test(name) && !name.split("/").some(isForeign));
  const home = (language: Language): string | undefined => {
    const file = imported[language];
    return file === undefined ? likeliestHome(language, root, names) : dirname(file);
  };
  const [typescript, rust] = [home("typescript"), home("rust")];
  const outputs: Record<string, string> = {};
  const propose = (output: string, folder: string | undefined, name: string): void => {
    if (folder !== undefined) outputs[output] = relativePath(base, freePath(folder, name));
  };
  propose("typescript", typescript, "capabilities.ts");
  propose("rust", rust, "capabilities.rs");
  if (hasProtocol) propose("gate", typescript, "gate.ts");
  if (hasProtocol && typescript === undefined) propose("rust-gate", rust, "gate.rs");
  const go = goPackage(root, base, names);
  if (go) outputs.go = relativePath(base, join(go, "words.go"));
  if (go && hasProtocol) outputs["go-gate"] = relativePath(base, join(go, "gate.go"));
  propose("markdown", base, "CAPABILITIES.md");
  return outputs;
}

/** The source folder of a package that uses protobuf, or else of the one with the most files. */
function likeliestHome(language: Language, root: string, names: string[]): string | undefined {
  const { source, manifest } = CODE[language];
  const paths = names.filter((name) => source.test(name)).map((name) => join(root, name));
  const byPackage = groupBy(paths, (path) => packageAround(path, manifest, root));
  const packages = [...byPackage].map(([folder, files]) => {
    const [src, path] = [join(folder, "src"), join(folder, manifest)];
    return {
      home: files.some((file) => file.startsWith(src + sep)) ? src : folder,
      usesProtobuf: Number(PROTOBUF_LIBRARY.test(readText(path, path) ?? "")),
      size: files.length,
    };
  });
  return packages.sort((a, b) => b.usesProtobuf - a.usesProtobuf || b.size - a.size)[0]?.home;
}

/** In `generated`, unless someone else's file there has that name. */
function freePath(folder: string, name: string): string {
  const path = join(folder, "generated", name);
  const isTaken = isFile(path) && !hasMark(readText(path, path) ?? "");
  return isTaken ? join(folder, "generated", "capword", name) : path;
}
