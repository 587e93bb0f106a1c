// Tells other tools that the outputs are generated.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFolder } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { appendLines, type Plan } from "./change.js";
import { dependsOn, foldersUp, readManifest, type Workspace } from "./workspace.js";

/** Oxfmt reads Prettier's ignore file. Biome and rustfmt obey marks in the outputs themselves. */
const PRETTIER = /^(\.prettier(rc|ignore)|prettier\.config\.|\.oxfmtrc\.)/;

export function planOutputs({ project, root, cwd }: Workspace): Plan {
  const outputs = project.outputs.map(({ path }) => path);
  const patternsIn = (folder: string): string[] =>
    outputs
      .filter((path) => foldersUp(dirname(path), root).includes(folder))
      .map((path) => `/${relativePath(folder, path).replace(/[\\*?[\]]/g, "\\$&")}`);
  const hasPrettier = (folder: string): boolean => {
    const manifest = readManifest(folder, cwd);
    return (
      readdirSync(folder).some((name) => PRETTIER.test(name)) ||
      manifest?.prettier !== undefined ||
      ["prettier", "oxfmt"].some((name) => dependsOn(manifest, name))
    );
  };
  // A space would end a pattern in .gitattributes.
  const attributes = patternsIn(root).map(
    (pattern) => `${pattern.replaceAll(" ", "[[:space:]]")} linguist-generated`,
  );
  // Prettier reads only the ignore file of the folder that it is run in, so each one gets a list.
  const folders = new Set(outputs.flatMap((path) => foldersUp(dirname(path), root)));
  const changes = [
    appendLines(join(root, ".gitattributes"), cwd, attributes, "mark the outputs as generated"),
    ...[...folders]
      .filter((folder) => isFolder(folder) && hasPrettier(folder))
      .map((folder) =>
        appendLines(join(folder, ".prettierignore"), cwd, patternsIn(folder), "list the outputs"),
      ),
  ];
  return { changes: changes.flat(), advice: [] };
}
