// The protos of one commit, read from git's objects and never from a checkout.
import { join } from "node:path";
import type { Commit, Repository } from "../../git/repository.js";
import { readObjects } from "../../git/run.js";
import { type ImportRoot, isForeign } from "../../load/proto/files.js";
import { decodeText, relativePath } from "../../load/text-file.js";

export interface Tree {
  /** Equal for commits with the same protos. */
  key: string;
  /** Text by path from the repository's root. */
  protos: Map<string, string>;
}

/** `texts` keeps each blob, so that one which no release changes is read once. */
export function treeAt({ git }: Repository, commit: Commit, texts: Map<string, string>): Tree {
  const blobs = git.lines(["ls-tree", "-r", "-z", commit.id]).flatMap((line) => {
    const [, id, path] = /^100\d+ blob (\w+)\t(.*\.proto)$/s.exec(line) ?? [];
    return id && path && !path.split("/").some(isForeign) ? [{ id, path }] : [];
  });
  const unread = blobs.map(({ id }) => id).filter((id) => !texts.has(id));
  for (const object of readObjects(git, unread))
    if (object) texts.set(object.id, decodeText(object.content));
  return {
    key: JSON.stringify(blobs),
    protos: new Map(blobs.map(({ id, path }) => [path, texts.get(id) ?? ""])),
  };
}

/** The path that shares the most leading folders with `near`, and then the shortest. */
export function closestPath(paths: string[], near: string): string | undefined {
  const parts = near.split("/");
  const shared = (path: string): number =>
    `${path}/`.split("/").findIndex((part, index) => part !== parts[index]);
  return paths.toSorted((a, b) => shared(b) - shared(a) || a.length - b.length)[0];
}

/**
 * Finds an import by the end of its path, since a release's import roots are not recorded. A name
 * that starts with `/` is a whole path.
 */
export function treeRoot({ protos }: Tree, near: string, root: string, cwd: string): ImportRoot {
  return {
    read(name) {
      const path = closestPath(
        [...protos.keys()].filter((each) =>
          name.startsWith("/") ? `/${each}` === name : `/${each}`.endsWith(`/${name}`),
        ),
        near,
      );
      return path === undefined
        ? undefined
        : { path, file: relativePath(cwd, join(root, path)), text: protos.get(path) ?? "" };
    },
    list: () => [...protos.keys()],
  };
}
