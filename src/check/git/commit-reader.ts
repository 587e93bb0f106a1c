// Reads a commit as if it were checked out at the repository's root.
import { join, posix } from "node:path";
import { FILE_LIMIT, overLimit } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { InputError } from "../../base/problems.js";
import { decodeText } from "../../base/text.js";
import { type FileReader, isForeign, type Listing, listThroughLinks } from "../../load/reader.js";
import type { CommitTree, TreeItem } from "./commit-tree.js";
import type { Commit } from "./repository.js";
import { GitError } from "./run.js";

export function commitReader(root: string, commit: Commit, tree: CommitTree): FileReader {
  const find = (path: string): TreeItem | undefined => tree.find(relativePath(root, path));

  const readBytes: FileReader["readBytes"] = (path, file, limit) => {
    const item = find(path);
    if (!item) return undefined;
    if (item.kind !== "file") throw new InputError([{ file, message: "This is not a file." }]);
    const bytes = tree.contentOf(item);
    if (bytes.length > limit) throw new InputError([{ file, message: overLimit(limit) }]);
    return bytes;
  };

  const realPath = (path: string): string => {
    const item = find(path);
    return item ? join(root, item.path) : path;
  };

  /** It takes at most one process for each level of folders, and one for the files and links. */
  const list = (folder: string, names: RegExp): Listing => {
    const top = find(folder);
    if (!top) return { files: [], links: [] };
    const files: TreeItem[] = [];
    const links: TreeItem[] = [];
    for (let level = [top]; level.length > 0; ) {
      tree.readAhead(level.filter(({ kind }) => kind === "folder"));
      const items = level.flatMap((each) => [...tree.itemsOf(each)]);
      level = [];
      for (const [name, item] of items) {
        if (isForeign(name)) continue;
        if (isFolder(item)) level.push(item);
        else if (item.kind === "link") links.push(item);
        else if (names.test(name)) files.push(item);
      }
    }
    tree.readAhead([...files, ...links]);
    const fromTop = ({ path }: TreeItem): string => posix.relative(`/${top.path}`, `/${path}`);
    return { files: files.map(fromTop), links: links.map(fromTop) };
  };

  /** A link that leads out of what git holds, such as one to /etc/hosts, is not taken for one. */
  const isHeldFolder = (path: string): boolean => {
    try {
      return isFolder(find(path));
    } catch (error) {
      if (error instanceof InputError && !(error instanceof GitError)) return false;
      throw error;
    }
  };

  return {
    fileName: (path) => `${commit.name}:${relativePath(root, path)}`,
    isFile: (path) => find(path)?.kind === "file",
    isFolder: (path) => isFolder(find(path)),
    listFiles: (top, names) =>
      listThroughLinks(top, names, (folder) => list(folder, names), {
        isFolder: isHeldFolder,
        realPath,
      }),
    realPath,
    readBytes,
    readText(path, file, limit = FILE_LIMIT) {
      const bytes = readBytes(path, file, limit);
      return bytes && decodeText(bytes, file);
    },
  };
}

function isFolder(item?: TreeItem): boolean {
  return item?.kind === "folder" || item?.kind === "submodule";
}
