// The registry's text with the protos' renames followed. The registry need not load.
import { dirname, join, resolve } from "node:path";
import { isScalar, parseDocument, type Scalar, visit } from "yaml";
import { isFile, readBytes, readText, realPath } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import { InputError, lineAt, type Problem } from "../base/problems.js";
import { decodeExactly, decodeText } from "../base/text.js";
import { columnAt, editText } from "../base/text-edit.js";
import type { ProjectOptions } from "../check/open.js";
import { type Contract, contractsIn } from "../contract/contract.js";
import { parseLock } from "../contract/lock/reader.js";
import { LOCK_NAME } from "../contract/project.js";
import { withSuffix } from "../contract/spelling.js";
import { findRegistry, repositoryOf } from "../load/locate.js";
import { REGISTRY_LIMIT } from "../load/project.js";
import { sharedParser } from "../load/proto/parse.js";
import { DISK } from "../load/reader.js";
import { declareContents } from "../load/registry/contents.js";
import { readSchema } from "../load/registry/protos.js";
import { readRegistry } from "../load/registry/validate.js";
import { spanOf } from "../load/registry/yaml-span.js";
import { respellDirection } from "./names-in-registry.js";
import { findRenames } from "./renames.js";

export interface Followed {
  /** With the file's own line ends and byte-order mark. */
  exact: string;
  /** Each spelling that changed, at its place. */
  changes: Problem[];
}

/** `path` is the registry's. Returns nothing where there is no rename to follow. */
export function followRenames(path: string, workingDirectory: string): Followed | undefined {
  const [cwd, folder] = [realPath(workingDirectory), realPath(dirname(path))];
  const lock = join(folder, LOCK_NAME);
  const file = relativePath(workingDirectory, path);
  const locked = lockAt(lock, cwd);
  const bytes = locked && isFile(path) && readBytes(path, file, REGISTRY_LIMIT);
  if (!locked || !bytes) return undefined;

  const text = decodeText(bytes, file);
  const registry = readRegistry(text, file);
  const { protocol, reverse } = registry.data;
  if (!protocol || registry.problems.length > 0) return undefined;
  const repository = repositoryOf(folder);
  const paths = { cwd, registry: path, lock, include: [], protos: [], repository };
  const schema = readSchema(registry, protocol, paths, DISK, sharedParser())?.schema;
  if (!schema) return undefined;
  declareContents(registry, protocol, schema);

  const document = parseDocument(text, { uniqueKeys: false });
  const changed = new Map(
    contractsIn(locked).flatMap((contract) => {
      const isReverse = contract !== locked;
      const { sends = [], receives = [] } = (isReverse ? reverse : protocol) ?? {};
      const roots = [...sends, ...receives].flatMap((name = "") => withSuffix(schema, name));
      return [...respellDirection(document, findRenames(contract, schema, roots), isReverse)];
    }),
  );
  if (changed.size === 0) return undefined;

  const startOf = (scalar: Scalar): number => spanOf(text, scalar)[0];
  const inOrder = [...changed].sort(([a], [b]) => startOf(a) - startOf(b));
  let exact = decodeExactly(bytes);
  // From the end, so that an edit does not move those still to come.
  for (const [scalar, now] of inOrder.toReversed()) {
    const [start, end] = spanOf(text, scalar);
    const [written, was] = [text.slice(start, end), scalar.source ?? ""];
    // Where escapes or folded lines hide the old text, double quotes can hold the new.
    const edited = written.includes(was) ? written.replace(was, () => now) : JSON.stringify(now);
    exact = editText(exact, () => ({ start, end, text: edited }));
  }
  // A problem with a key's value is reported at the key.
  const keys = new Map<unknown, Scalar>();
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key)) keys.set(value, key);
    },
  });
  const changes = inOrder.map(([scalar, now]) => ({
    file,
    line: lineAt(text, startOf(scalar)),
    column: columnAt(text, startOf(keys.get(scalar) ?? scalar)) + 1,
    message: `${scalar.source} is now ${now}.`,
  }));
  return { exact, changes };
}

/** A merge may have left anything in the lock, and generating mends that. */
function lockAt(path: string, cwd: string): Contract | undefined {
  const file = relativePath(cwd, path);
  try {
    const text = readText(path, file);
    return text === undefined ? undefined : parseLock(text, file);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/**
 * Where a problem is at a name that `check --fix` would follow, the error says so. The problem's own
 * advice, such as to retire the word, is for a name that is gone.
 */
export function withRenamesExplained(error: InputError, options: ProjectOptions): InputError {
  const { problems } = error;
  if (problems.every(({ line }) => line === undefined)) return error;
  const changes = changesToFollow(options);
  const onLineOf = ({ file, line }: Problem): Problem[] =>
    changes.filter((change) => change.file === file && change.line === line);
  if (problems.flatMap(onLineOf).length === 0) return error;
  const message =
    "The protos have renamed what the registry names. Run `capword check --fix` to follow them.";
  return new InputError([
    ...problems.map((each) => onLineOf(each).find(({ column }) => column === each.column) ?? each),
    { message },
  ]);
}

function changesToFollow(options: ProjectOptions): Problem[] {
  const cwd = resolve(options.cwd ?? ".");
  try {
    return followRenames(findRegistry(cwd, options.registry), cwd)?.changes ?? [];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
