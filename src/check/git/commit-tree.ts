// The files and folders of one commit. Only the folders that a path leads through are read.
import { isAbsolute, posix } from "node:path";
import { ensure } from "../../base/collections.js";
import { InputError } from "../../base/problems.js";
import type { Commit } from "./repository.js";
import { type Git, GitError, readObjects } from "./run.js";

export interface TreeItem {
  kind: "file" | "folder" | "link" | "submodule";
  id: string;
  /** From the repository's root, through no link. */
  path: string;
}

export interface CommitTree {
  /** Follows links. Throws an `InputError` where the path leads out of what git holds. */
  find(path: string): TreeItem | undefined;
  /** What a folder holds, by name. */
  itemsOf(folder: TreeItem): Map<string, TreeItem>;
  contentOf(item: TreeItem): Buffer;
  /** Reads all of these with one process, ahead of `itemsOf` or `contentOf`. */
  readAhead(items: TreeItem[]): void;
}

const KINDS: Record<string, TreeItem["kind"]> = {
  "40000": "folder",
  "040000": "folder",
  "120000": "link",
  "160000": "submodule",
};

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** The `likely` paths, and the folders above them, are read at once. Paths are from the root. */
export function commitTree(git: Git, commit: Commit, likely: string[]): CommitTree {
  const contents = new Map<string, Buffer>();
  const read = (names: string[]): (string | undefined)[] =>
    readObjects(git, names).map((object) => {
      if (object) contents.set(object.id, object.content);
      return object?.id;
    });
  const first = new Set(["", ...likely.filter((path) => !isOutside(path)).flatMap(stepsTo)]);
  const [rootId = ""] = read([...first].map((path) => `${commit.id}:${path}`));
  const root: TreeItem = { kind: "folder", id: rootId, path: "." };

  const readAhead = (items: TreeItem[]): void => {
    read(items.map(({ id }) => id).filter((id) => !contents.has(id)));
  };
  const contentOf = (item: TreeItem): Buffer => {
    if (!contents.has(item.id)) readAhead(item.kind === "folder" ? [item] : alike(item));
    const content = contents.get(item.id);
    if (content) return content;
    throw new GitError([{ file: `${commit.name}:${item.path}`, message: "This clone lacks it." }]);
  };
  const folders = new Map<string, Map<string, TreeItem>>();
  const itemsOf = (folder: TreeItem): Map<string, TreeItem> => {
    if (folder.kind === "submodule") throw notHeld(commit, folder.path, "is a submodule");
    if (folder.kind !== "folder") return new Map();
    return ensure(folders, folder.path, () => parseTree(folder, contentOf(folder)));
  };
  /** Imports come to light one by one, so a folder's protos are read along with the first. */
  const alike = ({ path }: TreeItem): TreeItem[] =>
    [...(folders.get(posix.dirname(path))?.values() ?? [])].filter(
      (other) => other.path === path || (other.kind === "file" && other.path.endsWith(".proto")),
    );

  const find = (path: string): TreeItem | undefined => {
    const outside = (): InputError => notHeld(commit, path, "leads out of the repository");
    if (isOutside(path)) throw outside();
    const [trail, ahead] = [[root], path.split("/")];
    let links = 0;
    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      if (name === "" || name === ".") continue;
      if (name === "..") {
        if (trail.pop() === root) throw outside();
        continue;
      }
      const item = itemsOf(trail.at(-1) ?? root).get(name);
      if (!item && name === "node_modules") throw notHeld(commit, path, "is in node_modules");
      if (!item) return undefined;
      if (item.kind === "link") {
        const target = contentOf(item).toString();
        if (isAbsolute(target)) throw outside();
        if (++links > MAX_LINKS) throw notHeld(commit, path, "is a loop of links");
        ahead.unshift(...target.split("/"));
      } else trail.push(item);
    }
    return trail.at(-1);
  };
  return { find, itemsOf, contentOf, readAhead };
}

export function notHeld(commit: Commit, path: string, why: string): InputError {
  const message = `This ${why}, so git does not hold what was built.`;
  return new InputError([{ file: `${commit.name}:${path}`, message }]);
}

export function isOutside(path: string): boolean {
  return `${path}/`.startsWith("../") || isAbsolute(path);
}

/** For a/b/c: a, a/b and a/b/c. */
export function stepsTo(path: string): string[] {
  return path.split("/").map((_, index, names) => names.slice(0, index + 1).join("/"));
}

/** Each item of a tree object is its mode, a space, its name, a zero, and its id as bytes. */
function parseTree(folder: TreeItem, content: Buffer): Map<string, TreeItem> {
  const items = new Map<string, TreeItem>();
  for (let start = 0; start < content.length; ) {
    const [space, zero] = [content.indexOf(" ", start), content.indexOf(0, start)];
    const end = zero + 1 + folder.id.length / 2;
    const name = content.toString("utf8", space + 1, zero);
    items.set(name, {
      kind: KINDS[content.toString("utf8", start, space)] ?? "file",
      id: content.toString("hex", zero + 1, end),
      path: posix.join(folder.path, name),
    });
    start = end;
  }
  return items;
}
