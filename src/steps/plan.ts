import { findCollisions } from "../compare/collisions.js";
import { diff } from "../compare/diff.js";
import { hasMark } from "../emit/mark.js";
import { render } from "../emit/render.js";
import { inPackages } from "../load/proto/missing.js";
import { refuseNewerLock } from "../lock/reader.js";
import { liveWords, watchesWire } from "../model/contract.js";
import { type Finding, hasErrors } from "../model/findings.js";
import type { OutputFile, Project, Released } from "../model/project.js";
import type { CheckReport } from "../report/text.js";
import { judge, toFinding } from "../rules/judge.js";
import { draftStale, stale } from "../rules/stale.js";
import { readText } from "../support/files.js";
import { relativePath } from "../support/paths.js";
import { suggestion } from "../support/phrases.js";
import { InputError } from "../support/problems.js";
import { type Available, available, releasedContract, sidelinesOf } from "./open.js";

export interface Write extends OutputFile {
  /** A file without the mark is in the way. */
  blocked: boolean;
}

export interface Plan {
  findings: Finding[];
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

  const writes: Write[] = [];
  const outdated: Finding[] = [];
  for (const output of render(project, only)) {
    const file = relativePath(cwd, output.path);
    const current = output.path === lock ? currentLock : readText(output.path, file);
    if (
      current === output.text ||
      (output.path === lock && isSameButForSpaces(current, output.text))
    )
      continue;
    // The lock's name is capword's own, and a merge may have left anything in it.
    const isOurs = current === undefined || output.path === lock || hasMark(current);
    writes.push({ ...output, blocked: !isOurs });
    outdated.push(toFinding(stale, draftStale(file, current, output.text, isOurs), project));
  }
  return { findings: [...outdated, ...findings], writes };
}

function isSameButForSpaces(current: string | undefined, wanted: string): boolean {
  const trimmed = current?.split("\n").map((line) => line.trimEnd());
  return trimmed?.join("\n").trimEnd() === wanted.trimEnd();
}

/** Every finding that comes of comparing contracts. */
export function judgeAgainst(project: Project, released: Available): Finding[] {
  const [before, after] = [releasedContract(released), project.contract];
  const collisions = findCollisions(before, after, () => sidelinesOf(released));
  return judge([...diff(before, after), ...collisions], project);
}

export function toReport(
  { contract, paths, external = [] }: Project,
  released: Available,
  findings: Finding[],
): CheckReport {
  const leaves = [...contract.messages.values()].filter((type) => type.external);
  const packages = external.filter((each) => leaves.some(({ name }) => inPackages([each], name)));
  return {
    against: released.label,
    repository: paths.repository,
    findings,
    provisional: liveWords(contract).filter((word) => word.provisional).length,
    watchesWire: watchesWire(contract),
    ...(leaves.length > 0 && { external: { types: leaves.length, packages: packages.length } }),
  };
}
