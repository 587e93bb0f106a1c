// Resolves the registry's `released` and `gone`, as far as that needs no git.
import type { Contract } from "../../contract/contract.js";
import type { ReleasedBy } from "../../contract/project.js";
import type { Registry } from "./validate.js";

function isTagPattern(name: string): boolean {
  return /[*?[]/.test(name);
}

export function resolveReleased(registry: Registry): ReleasedBy {
  const { released } = registry.data;
  if (released === undefined) return { history: true };
  if (typeof released === "string" && !isTagPattern(released))
    return { branch: released, history: true };
  if (typeof released === "string" || Array.isArray(released)) {
    const tags = [released].flat().filter((pattern) => pattern !== undefined);
    if (tags.every((pattern) => pattern.startsWith("!")))
      registry.reject(
        ["released"],
        'released names no tags to count. Add a pattern that does not start with "!", such as "v*".',
      );
    return { tags };
  }
  const { branch, history = true } = released;
  if (branch !== undefined && isTagPattern(branch))
    registry.reject(
      ["released", "branch"],
      `${branch} is no branch. For tags, write released: "${branch}".`,
    );
  return { branch, history };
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
