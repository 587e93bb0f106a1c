// Resolves the registry's `released` and `gone`, as far as that needs no git.
import type { Contract } from "../../model/contract.js";
import { isTagPattern, type Project } from "../../model/project.js";
import type { Registry } from "./validate.js";

export function resolveReleased(
  registry: Registry,
): Pick<Project, "released" | "releasesEveryLock"> {
  const { released } = registry.data;
  if (typeof released !== "object") return { released };
  const { branch, history } = released;
  if (branch !== undefined && isTagPattern(branch))
    registry.reject(
      ["released", "branch"],
      `${branch} is no branch. For tags, write released: "${branch}".`,
    );
  return { released: branch, ...(history && { releasesEveryLock: true }) };
}

export function resolveGone(registry: Registry): Contract["gone"] {
  const entries = Object.entries(registry.data.gone ?? {});
  for (const [key] of entries) {
    if (/^(\.\.)?(?!.*\.\.|.*@\{|\.)[^\s~^:*?[\\]+$/.test(key)) continue;
    registry.reject(
      ["gone", key],
      `${key} names no release. Write a tag or a commit id, or ..X for X and all behind it.`,
    );
  }
  return entries.length > 0 ? new Map(entries.map(([key, why = ""]) => [key, why])) : undefined;
}
