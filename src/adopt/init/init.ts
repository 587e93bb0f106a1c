import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isFolder, readText } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { formatProblem, InputError, type Problem } from "../../base/problems.js";
import { writeFiles } from "../../base/write-files.js";
import { openRepository } from "../../check/git/repository.js";
import { mainBranch } from "../../check/git/target.js";
import { loadDraft, type ProjectOptions } from "../../check/open.js";
import type { Language } from "../../contract/contract.js";
import { type FindingParts, hasErrors } from "../../contract/findings.js";
import { REGISTRY_NAME } from "../../contract/project.js";
import { useKey } from "../../contract/uses.js";
import { repositoryOf } from "../../load/locate.js";
import { absentSubmodules } from "../../load/submodules.js";
import { findArrivals } from "../audit/arrivals.js";
import { bitWords } from "./bit-words.js";
import { chooseSources, type Offer } from "./choose-sources.js";
import { chooseTags } from "./choose-tags.js";
import { constantsIn } from "./discover.js";
import { withGoNames } from "./go-names.js";
import { importWords, type Source } from "./imports.js";
import { proposeOutputs } from "./outputs.js";
import { type ProposeOptions, proposeProtocol } from "./propose.js";
import type { ProtocolDraft } from "./protocol.js";
import { flagEntries, lateFlags, type RegistryDraft, registryText } from "./registry-text.js";
import { oldestFirst } from "./tags.js";

export interface InitOptions extends ProjectOptions, ProposeOptions {
  fromTypescript?: string;
  fromRust?: string;
}

export interface InitResult {
  /** False where the two languages disagree. The registry is written all the same. */
  ok: boolean;
  file: string;
  protocol?: ProtocolDraft;
  /** The submodules that are not checked out, where protos are missing. */
  submodules: Problem[];
  /** The patterns of the release tags. */
  released: string[];
  /** Where there are no tags, the branch whose every lock is a release. */
  branch?: string;
  /** Whether there is source in any language that capword writes constants for. */
  hasSource: boolean;
  words: number;
  /** How many flags are proposed as harmless. */
  flags: number;
  /** A sentence for each flag that some release lacks. */
  lateFlags: string[];
  /** Files that seem to hold words, where there was nobody to ask. */
  offers: Offer[];
  findings: FindingParts[];
}

export async function init(options: InitOptions = {}): Promise<InitResult> {
  const cwd = resolve(options.cwd ?? ".");
  const named = resolve(cwd, options.registry ?? ".");
  const path = isFolder(named) ? join(named, REGISTRY_NAME) : named;
  const [folder, file] = [dirname(path), relativePath(cwd, path)];
  const refuseToOverwrite = (): void => {
    if (existsSync(path))
      throw new InputError([
        { file, message: "This registry already exists, and init never overwrites one." },
      ]);
  };
  refuseToOverwrite();
  if (!isFolder(folder))
    throw new InputError(
      `--registry ${options.registry}: there is no folder ${relativePath(cwd, folder)}.`,
    );

  const read = async (language: Language, given: string | undefined): Promise<Source[]> => {
    if (given === undefined) return [];
    const source = resolve(cwd, given);
    const [name, cite] = [relativePath(cwd, source), relativePath(folder, source)];
    const text = readText(source, name);
    if (text === undefined)
      throw new InputError(`--from-${language} ${given}: there is no such file.`);
    const constants = await constantsIn(language, text, name);
    if (constants.length === 0)
      throw new InputError([
        { file: name, message: "This file has no string constant to import." },
      ]);
    return [{ language, file: name, cite, constants }];
  };
  const root = repositoryOf(folder);
  const repository = root === undefined ? undefined : openRepository(root);
  const given = { typescript: options.fromTypescript, rust: options.fromRust };
  const { chosen, offers } = await chooseSources(repository, cwd, given, options.ask);
  const { words: fromCode, findings } = importWords([
    ...(await read("typescript", chosen.typescript)),
    ...(await read("rust", chosen.rust)),
  ]);
  const include = [options.proto === undefined ? folder : resolve(cwd, options.proto)];
  const absent = absentSubmodules({ repository: root, include, cwd });
  const protocol = await proposeProtocol(path, cwd, options).catch((error: unknown) => {
    if (!(error instanceof InputError) || absent.length === 0) throw error;
    throw new InputError([error.message, ...absent.map((each) => formatProblem(each))].join("\n"));
  });
  const words = [...fromCode, ...bitWords(protocol?.capabilityBits ?? [], fromCode)];
  const imported = {
    typescript: chosen.typescript && resolve(cwd, chosen.typescript),
    rust: chosen.rust && resolve(cwd, chosen.rust),
  };
  const released = repository ? await chooseTags(repository, options.ask) : [];
  const branch = repository && released.length === 0 ? mainBranch(repository) : undefined;

  const outputs = proposeOutputs(folder, repository, imported, protocol !== undefined);
  const draft: RegistryDraft = {
    released,
    branch,
    protocol,
    words: outputs.go ? withGoNames(words) : words,
    outputs,
  };
  const project = loadDraft(path, cwd, registryText(draft));
  const { contract } = project;
  const uses = flagEntries(contract).map(({ use }) => use);
  const arrivals =
    repository && findArrivals(project, repository, oldestFirst(repository, released), uses);
  refuseToOverwrite();
  writeFiles([{ path, text: registryText({ ...draft, contract, arrivals }) }], cwd);
  return {
    ok: !hasErrors(findings),
    file,
    protocol,
    submodules: !protocol || protocol.leftOut.length + protocol.external.length > 0 ? absent : [],
    released,
    branch,
    hasSource: Object.keys(outputs).some((output) => output !== "markdown"),
    words: words.length,
    flags: uses.filter((use) => !arrivals?.has(useKey(use))).length,
    lateFlags: lateFlags(contract, arrivals).map(({ history }) => history),
    offers,
    findings,
  };
}
