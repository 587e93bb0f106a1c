import { resolve } from "node:path";
import { FILE_LIMIT, readBytes } from "../base/files.js";
import { InputError } from "../base/problems.js";
import { decodeExactly } from "../base/text.js";
import { editText } from "../base/text-edit.js";
import type { Fix } from "../contract/fixes.js";
import type { Project } from "../contract/project.js";
import { protoTextEdit } from "./proto/splice.js";
import { registryTextEdit } from "./registry/splice.js";

/**
 * The files on disk as a fix would leave them, by absolute path. It writes nothing. Apart from the
 * edits, a text is the file's own, with its line ends and its byte-order mark. `drafts` has
 * texts to edit in place of those on disk.
 */
export function applyFix(
  { edits }: Fix,
  { paths, sources }: Project,
  drafts?: Map<string, string>,
): Map<string, string> {
  const texts = new Map<string, string>();
  for (const edit of edits) {
    const { file } = "path" in edit ? sources.registry() : sources.declaration(edit.type);
    const path = resolve(paths.cwd, file);
    if (!("path" in edit) && !file.endsWith(".proto"))
      throw new InputError(
        `The .proto file that declares ${edit.type} is not at hand. Edit it by hand.`,
      );
    const edited = editText(
      texts.get(path) ?? drafts?.get(path) ?? readExactly(path, file),
      (text) => ("path" in edit ? registryTextEdit(text, edit) : protoTextEdit(text, file, edit)),
    );
    texts.set(path, edited);
  }
  return texts;
}

function readExactly(path: string, file: string): string {
  const bytes = readBytes(path, file, FILE_LIMIT);
  if (!bytes) throw new InputError([{ file, message: "There is no such file to edit." }]);
  return decodeExactly(bytes);
}
