// The protos of one commit, read from git's objects and never from a checkout.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { groupBy } from "../../base/collections.js";
import { relativePath } from "../../base/paths.js";
import { decodeText } from "../../base/text.js";
import type { Commit, Repository } from "../../check/git/repository.js";
import { type Git, gitIn, objectIds, readObjects } from "../../check/git/run.js";
import { BUF_FILE, type BufModule, bufModules, moduleOf } from "../../load/proto/buf.js";
import type { ImportRoot } from "../../load/proto/roots.js";
import { isForeign } from "../../load/reader.js";

export interface Tree {
  /** Equal for commits with the same protos. */
  key: string;
  /** Text by path from the repository's root. */
  protos: Map<string, string>;
  /** From that commit's buf.yaml or buf.work.yaml. */
  modules: BufModule[];
  /** The submodules that are not checked out, or whose clone lacks the commit that this one pins. */
  absent: string[];
}

interface Listing {
  blobs: { id: string; path: string }[];
  absent: string[];
}

/** Reads the files of the commit `id` into `texts`. `folder` is "" or a submodule's, with its `/`. */
function readCommit(
  { root, git, tag, texts }: { root: string; git: Git; tag: string; texts: Map<string, string> },
  id: string,
  folder: string,
): Listing {
  const entries = git.lines(["ls-tree", "-r", "-z", id]).flatMap((line) => {
    const [, kind, id, path] = /^(?:100\d+|160000) (\w+) (\w+)\t(.*)$/s.exec(line) ?? [];
    return id && path && !path.split("/").some(isForeign)
      ? [{ kind, id, path: folder + path }]
      : [];
  });
  const blobs = entries.flatMap(({ kind, id, path }) =>
    kind === "blob" && (path.endsWith(".proto") || BUF_FILE.test(path)) ? [{ id, path }] : [],
  );
  const unread = new Map(
    blobs.filter(({ id }) => !texts.has(id)).map(({ id, path }) => [id, path]),
  );
  for (const object of readObjects(git, [...unread.keys()])) {
    if (object) texts.set(object.id, decodeText(object.content, `${tag}:${unread.get(object.id)}`));
  }
  const submodules = entries
    .filter(({ kind }) => kind === "commit")
    .map(({ id, path }): Listing => {
      const own = existsSync(join(root, path, ".git")) && gitIn(join(root, path));
      return own && objectIds(own, [id])[0]
        ? readCommit({ root, git: own, tag, texts }, id, `${path}/`)
        : { blobs: [], absent: [path] };
    });
  return {
    blobs: [...blobs, ...submodules.flatMap((each) => each.blobs)],
    absent: submodules.flatMap((each) => each.absent),
  };
}

/** `texts` keeps each blob, so that one which no release changes is read once. */
export function treeAt(
  { root, git }: Repository,
  commit: Commit,
  texts: Map<string, string>,
): Tree {
  const { blobs, absent } = readCommit({ root, git, tag: commit.name, texts }, commit.id, "");
  const files = new Map(blobs.map(({ id, path }) => [path, texts.get(id) ?? ""]));
  return {
    key: JSON.stringify([blobs, absent]),
    absent,
    protos: new Map([...files].filter(([path]) => path.endsWith(".proto"))),
    modules: bufModules(
      [...files.keys()].filter((path) => BUF_FILE.test(path)),
      (file) => ({ file, text: files.get(file) ?? "" }),
    ),
  };
}

/** The protos that buf builds, or all of them where it builds none. */
export function builtProtos({ protos, modules }: Tree): [path: string, text: string][] {
  const built = [...protos].filter(([path]) => moduleOf(modules, path));
  return built.length > 0 ? built : [...protos];
}

/** The path that shares the most leading folders with `near`, and then the shortest. */
export function closestPath(paths: string[], near: string): string | undefined {
  const parts = near.split("/");
  const shared = (path: string): number =>
    `${path}/`.split("/").findIndex((part, index) => part !== parts[index]);
  return paths.toSorted((a, b) => shared(b) - shared(a) || a.length - b.length)[0];
}

/**
 * Finds an import in buf's modules, or else by the end of its path, since other import roots are
 * not recorded. The import may have a prefix that no folder spells. A name that starts with `/` is
 * a whole path.
 */
export function treeRoot(
  { protos, modules }: Tree,
  near: string,
  root: string,
  cwd: string,
): ImportRoot {
  const paths = [...protos.keys()];
  const byName = groupBy(paths, (path) => posix.basename(path));
  const find = (name: string): string | undefined => {
    if (name.startsWith("/")) return name.slice(1);
    const namesakes = byName.get(posix.basename(name)) ?? [];
    const groups = [
      namesakes.filter((path) => path === posix.join(moduleOf(modules, path)?.folder ?? "/", name)),
      namesakes.filter((path) => `/${path}`.endsWith(`/${name}`)),
      namesakes.filter((path) => path.includes("/") && name.endsWith(`/${path}`)),
    ];
    return closestPath(groups.find((group) => group.length > 0) ?? [], near);
  };
  return {
    read(name) {
      const path = find(name);
      return path === undefined
        ? undefined
        : { path, file: relativePath(cwd, join(root, path)), text: protos.get(path) ?? "" };
    },
    list: () => paths,
  };
}
