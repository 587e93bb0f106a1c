import { join } from "node:path";
import type { Ask } from "../../base/ask.js";
import { isFile } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { InputError } from "../../base/problems.js";
import { writeFiles } from "../../base/write-files.js";
import { load } from "../../load/project.js";
import type { Change } from "./change.js";
import { planCi, type Service, servicesInUse } from "./ci.js";
import { planOutputs } from "./outputs.js";
import { planScripts } from "./scripts.js";
import { type Workspace, workspaceOf } from "./workspace.js";

/** The build puts in the version from package.json. */
declare const CAPWORD_VERSION: string;

export interface SetupOptions {
  /** The scripts, .gitattributes and the formatters' ignore files. */
  setup?: boolean;
  ci?: Service;
  /** Offers each part, in place of `setup` and `ci`. */
  ask?: Ask;
}

export interface SetupResult {
  done: { file: string; what: string }[];
  advice: string[];
  /** Whether capword's CI job is there now. */
  hasCi: boolean;
  /** Such as `npx`. */
  exec: string;
}

/** Prepares the repository around a registry. It only adds, and only what is not there yet. */
export async function setUp(registry: string, options: SetupOptions): Promise<SetupResult> {
  const { ask, ci } = options;
  const workspace = workspaceOf(load(registry));
  const { cwd, manager } = workspace;
  const services = ask ? servicesInUse(workspace) : ci ? [ci] : [];
  const jobs = services.map((service) => planCi(workspace, service));
  const others = ask || options.setup ? [planScripts(workspace), planOutputs(workspace)] : [];
  const plans = [...others, ...jobs];
  const offered = plans.flatMap((plan) => plan.changes);
  const changes = ask ? await choose(offered, ask, cwd) : offered;
  writeFiles(changes, cwd);

  const taken = plans.filter((plan) => plan.changes.every((change) => changes.includes(change)));
  const advice = taken.flatMap((plan) => plan.advice);
  if (!workspace.isInstalled) advice.push(howToInstall(workspace));
  return {
    done: changes.map(({ path, what }) => ({ file: relativePath(cwd, path), what })),
    advice,
    hasCi: jobs.some((job) => taken.includes(job)),
    exec: manager.exec,
  };
}

function howToInstall({ cwd, home, manager }: Workspace): string {
  const path = join(home, "package.json");
  const manifest = relativePath(cwd, path);
  const add = `${manager.add} ./capword-${CAPWORD_VERSION}.tgz`;
  if (isFile(path))
    return `Scripts and CI need capword in ${manifest}. Commit capword's tarball beside it, and run \`${add}\` there.`;
  return `Scripts and CI run capword on Node, and need a ${manifest} to install it from. Your own build needs neither.
  1. Put capword's tarball in that folder, and run \`npm init -y && ${add}\` there.
  2. Run init --setup again, for the scripts.
  3. Add node_modules to .gitignore, and commit the tarball, package.json and its lock file.`;
}

async function choose(changes: Change[], ask: Ask, cwd: string): Promise<Change[]> {
  const chosen: Change[] = [];
  try {
    for (const change of changes) {
      const answer = await ask(`In ${relativePath(cwd, change.path)}, ${change.what}? [Y/n]`);
      if (/^(y|yes|)$/i.test(answer.trim())) chosen.push(change);
    }
    return chosen;
  } catch (error) {
    // The registry is written by now, so cancelling declines only these.
    if (error instanceof InputError) return [];
    throw error;
  }
}
