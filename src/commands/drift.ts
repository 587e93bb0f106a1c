import { diff } from "../compare/diff.js";
import { measureDrift } from "../fleet/drift.js";
import { goneBuilds } from "../fleet/gone.js";
import { exportName, type ReadOptions, readExports } from "../fleet/read/exports.js";
import { headcount } from "../fleet/roster.js";
import { wordViews } from "../fleet/views.js";
import { reckon } from "../history/judge.js";
import { hasErrors } from "../model/findings.js";
import type { DriftReport } from "../report/drift.js";
import { FLEET_RULES } from "../rules/fleet/index.js";
import { applyRules, inOrder } from "../rules/rule.js";
import {
  type CompareOptions,
  openProject,
  releasedContract,
  requireReleased,
} from "../steps/open.js";
import { relativePath } from "../support/paths.js";
import { suggestion } from "../support/phrases.js";
import { InputError } from "../support/problems.js";

export interface DriftOptions extends CompareOptions, ReadOptions {
  /** Such as `30d`, the default. An agent not seen within it is silent. */
  maxAge?: string;
  /** A word that every agent must announce. */
  retire?: string;
}

const MINUTES: Record<string, number> = { m: 1, h: 60, d: 1440, w: 10_080 };

function milliseconds(age: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?([mhdw])$/.exec(age) ?? [];
  const minutes = Number(count) * (MINUTES[unit] ?? 0);
  if (!(minutes > 0))
    throw new InputError(`--max-age ${age}: write a number and m, h, d or w, such as 30d.`);
  return minutes * 60_000;
}

/** Compares the registry, the released lock and the fleet. It rejects if it cannot read all three. */
export async function drift(
  paths: string[],
  options: DriftOptions = {},
): Promise<{ ok: boolean; report: DriftReport; repository?: string }> {
  const { maxAge = "30d", retire, against } = options;
  const age = milliseconds(maxAge);
  const project = openProject(options);
  const { cwd, registry, repository } = project.paths;
  const released = requireReleased(project, against);
  if (released.status === "none" && against !== "none" && !released.history?.releases.length) {
    throw new InputError(
      `There is no released lock to read: found ${released.label}. Name one with --against, or pass --against none.`,
    );
  }
  if (retire !== undefined && !project.contract.words.has(retire)) {
    throw new InputError(
      `--retire ${retire}: the registry has no such word.${suggestion(retire, project.contract.words.keys())}`,
    );
  }
  const now = Date.now();
  const fleet = (await readExports(paths, cwd, options)).close(now - age);
  const newest = fleet.newest === undefined ? undefined : new Date(fleet.newest).toISOString();
  if (headcount(fleet.builds, "recent") === 0) {
    throw new InputError(
      `Every record is older than --max-age ${maxAge}: the newest is from ${newest}. Export the fleet again, or raise --max-age.`,
    );
  }
  const { history } = released;
  const changes = history
    ? reckon(project, history).owed.flatMap((owed) => owed.changes)
    : diff(releasedContract(released), project.contract);
  // A word that only a gone release has was released all the same. Its agents are `not-gone`.
  const releases = [...(history?.releases ?? []), ...(history?.atHead ?? [])]
    .filter(({ shippedAs }) => !shippedAs)
    .reverse()
    .sort((a, b) => a.goneBy.length - b.goneBy.length);
  const locks = history ? releases.map((each) => each.contract()) : [releasedContract(released)];
  const words = wordViews(
    project.contract,
    locks.filter((lock) => lock !== undefined),
    changes,
    fleet,
  );
  const gone = history ? goneBuilds(history, fleet.builds) : [];
  const views = { words, gone, builds: fleet.builds, retiring: retire };
  const findings = inOrder(applyRules(FLEET_RULES, views, project));
  const report: DriftReport = {
    against: released.label,
    registry: relativePath(cwd, registry),
    exports: paths.map((path) => exportName(path, cwd)),
    readAt: new Date(now).toISOString(),
    newest,
    maxAge,
    undated: fleet.undated,
    superseded: fleet.superseded,
    ...measureDrift(words, fleet, findings, retire),
  };
  return { ok: !hasErrors(report.findings), report, repository };
}
