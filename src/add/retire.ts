// Retires a word. It edits the registry as it is written, because one that names a deleted field
// does not load.
import { resolve } from "node:path";
import { uniqueBy } from "../base/collections.js";
import { FILE_LIMIT, readBytes, readNamedText } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import { suggestion } from "../base/phrases.js";
import { failOn, InputError } from "../base/problems.js";
import { decodeExactly, decodeText, encodeLike } from "../base/text.js";
import { editText } from "../base/text-edit.js";
import type { NewFile } from "../base/write-files.js";
import { pairTypes } from "../check/compare/pairs.js";
import { type GenerateResult, prepare, releasedOrOnDisk } from "../check/generate.js";
import { lockOnDisk } from "../check/git/released.js";
import { type Available, type CompareOptions, loadDraft, releasedContract } from "../check/open.js";
import { plan } from "../check/plan.js";
import { type Prepared, writeInTurn } from "../check/take-turns.js";
import type { ProtoEdit, RegistryEdit, YamlValue } from "../contract/fixes.js";
import { neededOldest } from "../contract/needed-oldest.js";
import type { Project } from "../contract/project.js";
import { rangeFault } from "../contract/ranges.js";
import { type RegistryPath, reversePath } from "../contract/registry-path.js";
import { isBelow } from "../contract/versions.js";
import { applyFix } from "../load/apply-fix.js";
import { findRegistry } from "../load/locate.js";
import { load, REGISTRY_LIMIT } from "../load/project.js";
import { diskWith } from "../load/reader.js";
import { reverseRegistry } from "../load/registry/reverse.js";
import { registryTextEdit } from "../load/registry/splice.js";
import { type Registry, readRegistry } from "../load/registry/validate.js";
import { isPlaceholder } from "../load/registry/values.js";
import { valueAt } from "../load/registry/yaml.js";
import { type Versions, whatIsLeft } from "./deleted.js";
import { entryData, partsToTakeOut } from "./take-out.js";

export interface RetireOptions extends CompareOptions {
  why: string;
  /** Hands the word's entries to `harmless`, and raises `oldest` to what that needs. */
  harmless?: boolean;
  only?: string[];
}

type Reservation = Extract<ProtoEdit, { kind: "reserve" }>;

interface RetireResult extends GenerateResult {
  /** The parts of the registry that named something deleted, apart from the word's own. */
  tookOut: { path: RegistryPath; value: unknown }[];
  /** The numbers that it reserved in the protos. */
  reserved: Reservation[];
}

const NOT_RETIRED = "The word was not retired. ";

/** Retires a word and generates. If the result would not pass, no file changes. */
export async function retire(word: string, options: RetireOptions): Promise<RetireResult> {
  if (isPlaceholder(options.why) || options.why.trim() === "")
    throw new InputError("--why is a placeholder. Why does the word no longer count?");
  return writeInTurn(options, () => prepareRetirement(word, options));
}

function prepareRetirement(word: string, options: RetireOptions): Prepared<RetireResult> {
  const cwd = resolve(options.cwd ?? ".");
  const path = findRegistry(cwd, options.registry);
  const file = relativePath(cwd, path);
  const written = readNamedText(path, file, REGISTRY_LIMIT);
  if (written === undefined)
    throw new InputError([{ file, message: "There is no such registry." }]);
  const registry = readRegistry(written, file);
  failOn(registry.problems);
  requireLive(registry, word);

  const directions = directionsToEdit(registry, loadProtocol(registry, path, cwd, written));
  const parts = directions.flatMap((each) => partsToTakeOut(each, word).map(each.at));
  const edits = [
    // From the last, so that no removal shifts an index that is still to come.
    ...parts.toReversed().map((part): RegistryEdit => ({ kind: "remove", path: part })),
    ...directions.flatMap((each) => editsOfWord(each, word, options)),
  ];
  const text = edits.reduce(
    (exact, edit) => editText(exact, (plain) => registryTextEdit(plain, edit)),
    decodeExactly(bytesOf(path, cwd)),
  );

  const draft = loadDraft(path, cwd, decodeText(Buffer.from(text), path), NOT_RETIRED);
  const released = releasedOrOnDisk(draft, options.against, true);
  const reserved = numbersToReserve(draft, released);
  const protos = applyFix({ title: "Reserve the numbers.", edits: reserved, safe: true }, draft);
  const project = load(path, { cwd, text: draft.registryText, reader: diskWith(protos) });
  const edited = [[project.paths.registry, text] as const, ...protos].map(
    ([path, text]): NewFile => ({ path, text: encodeLike(bytesOf(path, cwd), text) }),
  );
  const { result, files } = prepare(project, released, options.only, edited);
  const tookOut = parts.map((part) => ({ path: part, value: registry.typed(part) }));
  return { result: { ...result, tookOut, reserved }, files };
}

function bytesOf(path: string, cwd: string): Buffer {
  return readBytes(path, relativePath(cwd, path), FILE_LIMIT) ?? Buffer.of();
}

function requireLive(registry: Registry, word: string): void {
  const { words, reverse } = registry.data;
  const names = Object.keys({ ...words, ...reverse?.words });
  if (!names.includes(word))
    throw new InputError(`There is no word "${word}".${suggestion(word, names)}`);
  const path = [...(words?.[word] ? [] : ["reverse"]), "words", word, "retired"];
  if (valueAt(registry.data, path) !== undefined)
    throw new InputError([{ ...registry.place(path), message: `${word} is already retired.` }]);
}

/** Today's types, from a registry that has only its roots. */
function loadProtocol({ data }: Registry, path: string, cwd: string, written: string): Project {
  const { format, protocol, reverse } = data;
  const { sends, calls, serves, receives } = reverse ?? {};
  const roots = { format, protocol, reverse: reverse && { sends, calls, serves, receives } };
  try {
    return load(path, { cwd, text: JSON.stringify(roots) });
  } catch (error) {
    // The registry as it is written has the same problem, and its lines are the real ones.
    load(path, { cwd, text: written });
    throw error;
  }
}

interface Direction extends Versions {
  /** The path from the top of the file. */
  at(path: RegistryPath): RegistryPath;
}

function directionsToEdit(whole: Registry, today: Project): Direction[] {
  const after = today.contract;
  const before = releasedContract(lockOnDisk(today, "it has the last names")) ?? after;
  // What is wrong in any other way is reported when the edited registry is loaded.
  const registry = { ...whole, reject: () => {} };
  const forward: Direction = { registry, pairing: pairTypes(before, after), at: (path) => path };
  if (!after.reverse) return [forward];
  const pairing = pairTypes(before.reverse ?? after.reverse, after.reverse);
  return [forward, { registry: reverseRegistry(registry), pairing, at: reversePath }];
}

/** The word keeps its constants, its aliases and its `announced`. */
function editsOfWord(direction: Direction, word: string, options: RetireOptions): RegistryEdit[] {
  const { registry, at } = direction;
  const data = registry.data.words?.[word];
  if (!data) return [];
  const edits: RegistryEdit[] = [
    { kind: "set", path: at(["words", word, "retired"]), value: options.why },
  ];
  if (data.covers) edits.push({ kind: "remove", path: at(["words", word, "covers"]) });
  if (!options.harmless) {
    if (data.examples) edits.push({ kind: "remove", path: at(["words", word, "examples"]) });
    return edits;
  }
  const value = (data.covers ?? [])
    .flatMap((item) => whatIsLeft(direction, entryData(item)) ?? [])
    .map((entry) => ({ ...entry, why: options.why }) as YamlValue);
  if (value.length === 0) return edits;
  edits.push({ kind: "add", path: at(["harmless"]), value });
  const broken = Object.entries(data.broken ?? {})
    .map(([range, why = ""]) => ({ range, why }))
    .filter(({ range }) => rangeFault(range) === undefined);
  const written = { since: String(data.since ?? ""), broken };
  // Where there is no floor, the check says why.
  const { floor } = neededOldest([written, direction.pairing.before.words.get(word) ?? {}]);
  if (floor && isBelow(registry.data.oldest ?? "", floor))
    edits.push({ kind: "set", path: at(["oldest"]), value: floor });
  return edits;
}

function numbersToReserve(project: Project, released: Available): Reservation[] {
  const edits = plan(project, released)
    .findings.flatMap(({ fixes }) => fixes)
    .flatMap((fix) => (fix.safe ? fix.edits : []))
    .filter((edit) => edit.kind === "reserve");
  return uniqueBy(edits, ({ type, from, to }) => `${type} ${from} ${to}`);
}
