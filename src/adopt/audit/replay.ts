import { InputError } from "../../base/problems.js";
import { diff } from "../../check/compare/diff.js";
import type { Commit, Repository } from "../../check/git/repository.js";
import { judge } from "../../check/rules/judge.js";
import type { Contract } from "../../contract/contract.js";
import type { FindingParts } from "../../contract/findings.js";
import type { Project } from "../../contract/project.js";
import { overlay, withServicesOf } from "./overlay.js";
import { readRelease } from "./release.js";
import { treeAt } from "./tree.js";

/** `--format json` prints this, with the parts of each finding joined. */
export interface Audit {
  /** Oldest first. The first has no findings, since there is nothing to compare it with. */
  releases: { tag: string; findings: FindingParts[] }[];
  skipped: { tag: string; reason: string }[];
  /** The same for what agents send, where the registry has `reverse`. */
  reverse?: Audit;
}

/** Whether so many tags were skipped that no two releases were compared, in either direction. */
export function comparedNothing({ releases, skipped, reverse }: Audit): boolean {
  return (skipped.length > 0 && releases.length < 2) || reverse?.releases.length === 0;
}

/** `tags` are oldest first. */
export function replay(
  project: Project,
  repository: Repository,
  tags: Commit[],
  onTag?: (tag: string, index: number) => void,
): Audit {
  const audit: Audit = { releases: [], skipped: [] };
  const texts = new Map<string, string>();
  let previous: { key: string; contract: Contract } | undefined;
  for (const [index, commit] of tags.entries()) {
    const tag = commit.name;
    onTag?.(tag, index);
    try {
      const tree = treeAt(repository, commit, texts);
      if (tree.key === previous?.key) {
        audit.releases.push({ tag, findings: [] });
        continue;
      }
      const { contract: bare, schema } = readRelease(project, repository.root, tree);
      const contract = overlay(project.contract, bare);
      const changes = previous
        ? diff(overlay(project.contract, withServicesOf(bare, previous.contract)), contract)
        : [];
      const sources = {
        ...project.sources,
        declaration: (name: string) => schema.locate(name) ?? project.sources.registry("protocol"),
      };
      const findings = judge(
        changes.filter(
          (change) =>
            change.kind === "addition" || (change.kind === "shape-changed" && !change.excused),
        ),
        { ...project, contract, sources },
      );
      audit.releases.push({ tag, findings });
      previous = { key: tree.key, contract: bare };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      audit.skipped.push({ tag, reason: error.message.split("\n")[0] ?? "" });
    }
  }
  return audit;
}
