// Finds today's roots among the protos of an old release, wherever they were and whatever their package.
import { resolve } from "node:path";
import { relativePath } from "../../base/paths.js";
import { listed } from "../../base/phrases.js";
import { failOn, InputError, type Problem } from "../../base/problems.js";
import {
  type Contract,
  type Roots,
  sendingServices,
  sendsAnything,
} from "../../contract/contract.js";
import type { Project } from "../../contract/project.js";
import { lastName } from "../../contract/types.js";
import { isLeaf } from "../../contract/well-known.js";
import { readProtos } from "../../load/proto/files.js";
import { link, type Schema } from "../../load/proto/link.js";
import { folderRoot } from "../../load/proto/roots.js";
import { reachedTypes } from "../../load/registry/protocol.js";
import { outermost } from "../init/roots.js";
import { declaredContents, declareLikeToday } from "./contents.js";
import { builtProtos, closestPath, type Tree, treeRoot } from "./tree.js";

export interface TaggedProtos {
  /** It has no words. */
  contract: Contract;
  schema: Schema;
}

/** Throws an `InputError` that says why, where the release cannot be read. */
export function readRelease(project: Project, root: string, tree: Tree): TaggedProtos {
  const { contract, sources, paths } = project;
  const names = [
    ...new Set([...contract.sends, ...sendingServices(contract), ...contract.receives]),
  ];
  const pathToday = (name: string): string =>
    relativePath(root, resolve(paths.cwd, sources.declaration(name).file));
  // Today's files must not stand in for those of a submodule, or its changes would go unseen.
  const absent = tree.absent.find((folder) =>
    [...names, ...contract.messages.keys()].some((name) =>
      pathToday(name).startsWith(`${folder}/`),
    ),
  );
  if (absent !== undefined)
    throw new InputError(
      `This clone lacks its commit of the submodule ${absent}. Fetch that submodule's whole history.`,
    );
  if (tree.protos.size === 0) throw new InputError("It has no .proto file.");
  const homes = new Map(
    names.map((name) => [name, closestPath(homesOf(contract, name, tree), pathToday(name))]),
  );
  const contents = declaredContents(contract)
    .filter((name) => !isLeaf(contract, name))
    .map((name) => {
      const keyword = contract.enums.has(name) ? "enum" : "message";
      return closestPath(filesDeclaring(name, tree, keyword), pathToday(name));
    });
  const wanted = [...new Set([...homes.values(), ...contents])].filter(
    (path) => path !== undefined,
  );

  const problems: Problem[] = [];
  // An import that was never committed comes from the working tree. The types of one that nobody
  // has are leaves.
  const roots = [
    treeRoot(tree, wanted[0] ?? "", root, paths.cwd),
    ...paths.include.map((folder) => folderRoot({ folder }, paths.cwd)),
  ];
  const { files } = readProtos(
    roots,
    wanted.map((path) => ({ name: `/${path}`, place: () => ({ file: path, line: 1 }) })),
    problems,
  );
  const schema = link(files, problems, project.external);
  failOn(problems);

  const counterparts = (today: string[]): string[] =>
    today.flatMap((name) => {
      const file = files.get(`/${homes.get(name)}`);
      const declared =
        (contract.services.has(name) ? file?.services : file?.messages)?.map((type) => type.name) ??
        [];
      const namesake =
        declared.find((each) => each === name) ??
        declared.find((each) => lastName(each) === lastName(name));
      if (namesake !== undefined || today.length > 1 || contract.services.has(name))
        return namesake ?? [];
      return renamedRoot(contract, name, schema, declared) ?? [];
    });
  const found: Roots = {
    sends: counterparts(contract.sends),
    calls: counterparts(contract.calls),
    serves: counterparts(contract.serves ?? []),
    receives: counterparts(contract.receives),
  };
  if (!sendsAnything(found)) {
    throw new InputError(
      `None of its protos declares ${listed([...contract.sends, ...sendingServices(contract)].map(lastName), "or")}.`,
    );
  }
  declareLikeToday(contract, schema);
  return {
    schema,
    contract: {
      ...reachedTypes(schema, found),
      ...found,
      words: new Map(),
      harmless: [],
      agents: new Map(),
    },
  };
}

/** The files that declare a type of this name: those of its package, if any does. */
function filesDeclaring(name: string, tree: Tree, keywords: string): string[] {
  const declaration = new RegExp(`^[^/\\n]*\\b(?:${keywords})\\s+${lastName(name)}\\s*\\{`, "m");
  const declaring = builtProtos(tree).filter(([, text]) => declaration.test(text));
  const inPackage = declaring.filter(([, text]) =>
    name.startsWith(`${/\bpackage\s+([\w.]+)\s*;/.exec(text)?.[1]}.`),
  );
  return (inPackage.length > 0 ? inPackage : declaring).map(([path]) => path);
}

/** The files that declare this root, or else those that declare most of its fields. */
function homesOf(contract: Contract, name: string, tree: Tree): string[] {
  const declaring = filesDeclaring(name, tree, "message|service");
  if (declaring.length > 0) return declaring;
  const fields = [...(contract.messages.get(name)?.fields.values() ?? [])].map(
    (field) => new RegExp(`\\b${field.name}\\s*=\\s*${field.number}\\b`),
  );
  const scored = builtProtos(tree).map(([path, text]) => ({
    path,
    score: fields.filter((field) => field.test(text)).length,
  }));
  const best = scored.reduce((most, { score }) => Math.max(most, score), 1);
  return scored.flatMap(({ path, score }) => (score === best ? [path] : []));
}

/** The outermost message that has most of the root's fields, by number and name. */
function renamedRoot(
  today: Contract,
  name: string,
  schema: Schema,
  declared: string[],
): string | undefined {
  const fields = today.messages.get(name)?.fields;
  return outermost(schema, declared).find((each) => {
    const own = [...(schema.messages.get(each)?.fields.values() ?? [])];
    return (
      own.filter((field) => fields?.get(field.number)?.name === field.name).length * 2 > own.length
    );
  });
}
