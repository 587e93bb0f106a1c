import { uniqueBy } from "../base/collections.js";
import { readText } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import { suggestion } from "../base/phrases.js";
import { InputError } from "../base/problems.js";
import { type Contract, contractsIn, liveWords, watchesWire } from "../contract/contract.js";
import { type FindingParts, hasErrors } from "../contract/findings.js";
import { refuseNewerLock } from "../contract/lock/reader.js";
import type { OutputFile, Project, Released } from "../contract/project.js";
import { TooIntricate } from "../contract/semantics/too-intricate.js";
import { hasMark } from "../emit/mark.js";
import { render } from "../emit/render.js";
import { inPackages } from "../load/proto/missing.js";
import { diff } from "./compare/diff.js";
import { judgeHistory } from "./history/findings.js";
import { reverseProject } from "./history/timeline.js";
import { holdLimits } from "./hold-limits.js";
import { type Available, available, releasedContract } from "./open.js";
import type { CheckReport } from "./report/text.js";
import { LOCK_RULES, OUTPUT_RULES } from "./rules/index.js";
import { judge } from "./rules/judge.js";
import { applyRules, inOrder } from "./rules/rule.js";
import { isStale } from "./rules/stale.js";

export interface Write extends OutputFile {
  /** A file without the mark is in the way. */
  blocked: boolean;
}

export interface Plan {
  findings: FindingParts[];
  /** The files that are missing or out of date. Empty while there is an error other than `stale`. */
  writes: Write[];
}

/** `check` reports the plan, and `generate` applies it. `only` limits the outputs by name. */
export function plan(project: Project, released: Released, only?: string[]): Plan {
  const { cwd, lock } = project.paths;
  const names = [...project.outputs.map((output) => output.name), "lock"];
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new InputError(
      `--only ${unknown}: the registry has no such output.${suggestion(unknown, names)}`,
    );
  }
  const currentLock = readText(lock, relativePath(cwd, lock));
  refuseNewerLock(currentLock ?? "", relativePath(cwd, lock));

  const findings = judgeAgainst(project, available(released));
  if (hasErrors(findings)) return { findings, writes: [] };

  const files = render(project, only).map((output) => {
    const file = relativePath(cwd, output.path);
    const isLock = output.path === lock;
    const current = isLock ? currentLock : readText(output.path, file);
    // The lock's name is capword's own, and a merge may have left anything in it.
    const isOurs = current === undefined || isLock || hasMark(current);
    return { output, file, current, wanted: output.text, isLock, isOurs };
  });
  return {
    findings: [...applyRules(OUTPUT_RULES, files, project), ...findings],
    writes: files.filter(isStale).map(({ output, isOurs }) => ({ ...output, blocked: !isOurs })),
  };
}

/** Every finding that comes of comparing contracts. */
export function judgeAgainst(project: Project, released: Available): FindingParts[] {
  const before = releasedContract(released);
  holdLimits(project, before);
  if (project.reverse) holdLimits(project.reverse, before?.reverse);
  try {
    return [...compareWith(project, released), ...judgeByLocks(project, released)];
  } catch (error) {
    if (!(error instanceof TooIntricate)) throw error;
    const place = project.sources.declaration(error.declaration);
    throw new InputError([{ ...place, message: error.message }]);
  }
}

function compareWith(project: Project, released: Available): FindingParts[] {
  if (released.history) return judgeHistory(project, released.history);
  const before = releasedContract(released);
  const forward = judge(diff(before, project.contract), project);
  if (!project.reverse && !before?.reverse) return forward;
  const reverse = reverseProject(project);
  return inOrder([...forward, ...judge(diff(before?.reverse, reverse.contract), reverse)]);
}

function judgeByLocks(project: Project, released: Available): FindingParts[] {
  const { history } = released;
  const nearest = history
    ? [...history.nearest, ...history.atHead].map((each) => each.contract())
    : [releasedContract(released)];
  return [project, ...(project.reverse ? [reverseProject(project)] : [])].flatMap((side) => {
    const ofSide = (locks: (Contract | undefined)[]): Contract[] =>
      locks.flatMap((lock) => (side.isReverse ? lock?.reverse : lock) ?? []);
    const every = (): Contract[] =>
      ofSide([
        ...nearest,
        history?.tip()?.contract,
        ...(history?.releases ?? []).map((each) => each.contract()),
      ]);
    return applyRules(LOCK_RULES, { nearest: ofSide(nearest), every }, side);
  });
}

export function toReport(
  { contract, paths, external = [] }: Project,
  released: Available,
  findings: FindingParts[],
): CheckReport {
  const leaves = uniqueBy(
    contractsIn(contract).flatMap(({ messages }) =>
      [...messages.values()].filter((type) => type.external),
    ),
    ({ name }) => name,
  );
  const packages = external.filter((each) => leaves.some(({ name }) => inPackages([each], name)));
  return {
    against: released.label,
    repository: paths.repository,
    findings,
    provisional: contractsIn(contract)
      .flatMap(liveWords)
      .filter((word) => word.provisional).length,
    watchesWire: contractsIn(contract).some(watchesWire),
    ...(leaves.length > 0 && { external: { types: leaves.length, packages: packages.length } }),
  };
}
