// Where capword is installed in a repository, and how it is run there.
import { dirname, join, sep } from "node:path";
import * as z from "zod";
import { isFile, readText } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { InputError } from "../../base/problems.js";
import type { Project } from "../../contract/project.js";
import { nearestRegistry } from "../../load/locate.js";

const MANAGERS = {
  npm: { add: "npm install --save-dev", install: ["npm ci"], exec: "npx" },
  pnpm: {
    add: "pnpm add --save-dev",
    install: ["corepack enable", "pnpm install --frozen-lockfile"],
    exec: "pnpm exec",
  },
  yarn1: { add: "yarn add --dev", install: ["yarn install --frozen-lockfile"], exec: "yarn -s" },
  yarn: {
    add: "yarn add --dev",
    install: ["corepack enable", "yarn install --immutable"],
    exec: "yarn",
  },
  bun: {
    add: "bun add --dev",
    install: ["npm install --global bun", "bun install --frozen-lockfile"],
    exec: "bunx",
  },
};
type Manager = keyof typeof MANAGERS;

const LOCK_FILES: [string, Manager][] = [
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn1"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["package-lock.json", "npm"],
];

const strings = z.record(z.string(), z.string()).optional();
const MANIFEST = z.looseObject({
  packageManager: z.string().optional(),
  scripts: z.record(z.string(), z.unknown()).optional(),
  dependencies: strings,
  devDependencies: strings,
});
export type Manifest = z.infer<typeof MANIFEST>;

export interface Workspace {
  project: Project;
  cwd: string;
  /** The repository, or else the registry's folder. */
  root: string;
  /** The folder of the package that runs capword. */
  home: string;
  /** The folder of the package manager's lock file. */
  installIn: string;
  isInstalled: boolean;
  manager: (typeof MANAGERS)[Manager] & { name: Manager };
}

export function workspaceOf(project: Project): Workspace {
  const { cwd, registry, repository } = project.paths;
  const root = repository ?? dirname(registry);
  const hasCapword = (folder: string) => dependsOn(readManifest(folder, cwd), "capword");
  // The registry may be in `proto/`, while the only package is around the TypeScript output.
  const packages = [registry, ...project.outputs.map(({ path }) => path)]
    .flatMap((path) => foldersUp(dirname(path), root))
    .filter((folder) => isFile(join(folder, "package.json")));
  const installed = packages.find(hasCapword);
  const home = installed ?? packages[0] ?? root;
  const managers = foldersUp(home, root).flatMap((folder) => {
    const name = managerIn(folder, cwd);
    return name ? [{ folder, name }] : [];
  });
  const { folder = home, name = "npm" } = managers[0] ?? {};
  const manager = { ...MANAGERS[name], name };
  return { project, cwd, root, home, installIn: folder, isInstalled: !!installed, manager };
}

function managerIn(folder: string, cwd: string): Manager | undefined {
  const named = readManifest(folder, cwd)?.packageManager?.replace(/^yarn@1\./, "yarn1@");
  const name = named?.split("@")[0];
  if (name && Object.hasOwn(MANAGERS, name)) return name as Manager;
  const locked = LOCK_FILES.find(([file]) => isFile(join(folder, file)))?.[1];
  return locked === "yarn1" && isFile(join(folder, ".yarnrc.yml")) ? "yarn" : locked;
}

/** From `folder` up to `root`. None, if it is outside. */
export function foldersUp(folder: string, root: string): string[] {
  if (folder === root) return [root];
  return folder.startsWith(join(root, sep)) ? [folder, ...foldersUp(dirname(folder), root)] : [];
}

export function readManifest(folder: string, cwd: string): Manifest | undefined {
  const path = join(folder, "package.json");
  const file = relativePath(cwd, path);
  const text = readText(path, file);
  if (text === undefined) return undefined;
  try {
    return MANIFEST.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    const message = `This is not a valid package.json: ${cause.replace(/\s+/g, " ")}`;
    throw new InputError([{ file, message }]);
  }
}

export function dependsOn(manifest: Manifest | undefined, name: string): boolean {
  return name in { ...manifest?.dependencies, ...manifest?.devDependencies };
}

/** What a command needs in order to find the registry from `home`. */
export function registryFlag({ project, home }: Workspace): string {
  const { registry } = project.paths;
  if (nearestRegistry(home) === registry) return "";
  return ` --registry ${argument(relativePath(home, registry))}`;
}

/** A name as sh, cmd.exe and YAML all read it. */
export function argument(name: string): string {
  if (!/^(?!-)[\p{L}\p{N} _./@+-]+$/u.test(name))
    throw new InputError(
      `The name ${JSON.stringify(name)} would need escapes in a script. Rename it, or prepare the repository by hand.`,
    );
  return /^[A-Za-z._][^ ]*$/.test(name) ? name : `"${name}"`;
}
