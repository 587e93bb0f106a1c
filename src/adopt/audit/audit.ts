import { join, resolve } from "node:path";
import { InputError } from "../../base/problems.js";
import { openRepository } from "../../check/git/repository.js";
import { loadDraft, openProject, type ProjectOptions } from "../../check/open.js";
import { sendsAnything } from "../../contract/contract.js";
import { type Project, REGISTRY_NAME } from "../../contract/project.js";
import { nearestRegistry } from "../../load/locate.js";
import { type ProposeOptions, proposeProtocol } from "../init/propose.js";
import { registryText } from "../init/registry-text.js";
import { oldestFirst, tagSeries } from "../init/tags.js";
import { type Audit, replay } from "./replay.js";

export interface AuditOptions extends ProjectOptions, ProposeOptions {
  /** Default: the registry's `released`, or every series of tags. */
  tags?: string;
  onProgress?(tag: string, done: number, all: number): void;
}

/** What each release added that no word or `harmless` entry of today's registry names. */
export async function audit(options: AuditOptions = {}): Promise<Audit> {
  const project = await projectFor(options);
  const { contract, paths, released } = project;
  if (!sendsAnything(contract)) {
    throw new InputError([
      {
        ...project.sources.registry("protocol"),
        message: 'audit needs "sends" or "calls" under "protocol".',
      },
    ]);
  }
  if (paths.repository === undefined)
    throw new InputError("audit replays git tags, and this is not a git repository.");
  const repository = openRepository(paths.repository);
  const patterns = [
    options.tags ??
      ("tags" in released ? released.tags : tagSeries(repository).map(({ pattern }) => pattern)),
  ].flat();
  const tags = oldestFirst(repository, patterns);
  if (tags.length === 0) {
    const what = patterns.length === 0 ? "looks like a release" : `matches ${patterns.join(", ")}`;
    throw new InputError(
      `No tag ${what}. Run \`git fetch --tags\`, or give a pattern with --tags.`,
    );
  }
  const replayed = (direction: Project): Audit =>
    replay(direction, repository, tags, (tag, index) =>
      options.onProgress?.(tag, index, tags.length),
    );
  const result = replayed(project);
  const { reverse } = project;
  if (result.releases.length > 0)
    return reverse && sendsAnything(reverse.contract)
      ? { ...result, reverse: replayed(reverse) }
      : result;
  throw new InputError([
    { message: "No release could be read." },
    ...result.skipped.map(({ tag, reason }) => ({ message: `${tag}: ${reason}` })),
  ]);
}

async function projectFor(options: AuditOptions): Promise<Project> {
  const cwd = resolve(options.cwd ?? ".");
  const namesRoots = options.proto ?? options.sends ?? options.calls ?? options.serves;
  if (options.registry !== undefined || (namesRoots === undefined && nearestRegistry(cwd)))
    return openProject(options);
  const path = join(cwd, REGISTRY_NAME);
  const protocol = await proposeProtocol(path, cwd, options);
  if (!protocol)
    throw new InputError(
      "There is no registry here, and no .proto file. Name their folder with --proto.",
    );
  // Roots that the user names are the only ones audited.
  if (options.sends ?? options.calls ?? options.serves) protocol.receives = [];
  return loadDraft(path, cwd, registryText({ protocol, words: [] }));
}
