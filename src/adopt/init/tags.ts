import { listTags, type Repository } from "../../git/repository.js";
import { groupBy } from "../../support/collections.js";

/** The pattern of the release tags: those that name an agent, or else plain `v` ones, or else the commonest. */
export function guessTagPattern(repository: Repository): string | undefined {
  const prefixes = listTags(repository, ["*"]).flatMap(
    ({ name }) => /^(.*?)\d+\.\d+/.exec(name)?.[1] ?? [],
  );
  const weight = ([prefix, all]: [string, string[]]): number =>
    all.length + prefixes.length * (/agent/i.test(prefix) ? 2 : prefix === "v" ? 1 : 0);
  const [prefix] = [...groupBy(prefixes, String)].sort((a, b) => weight(b) - weight(a))[0] ?? [];
  return prefix === undefined ? undefined : prefix === "" ? "[0-9]*" : `${prefix}*`;
}
