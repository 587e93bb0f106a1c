import { listTags, type Repository } from "../../git/repository.js";
import { groupBy } from "../../model/collections.js";

/** The pattern of the release tags: those that name an agent, or else the commonest. */
export function guessTagPattern(repository: Repository): string | undefined {
  const prefixes = listTags(repository, "*").flatMap(
    ({ name }) => /^(.*?)\d+\.\d+/.exec(name)?.[1] ?? [],
  );
  const weight = ([prefix, all]: [string, string[]]): number =>
    all.length + (/agent/i.test(prefix) ? prefixes.length : 0);
  const [prefix] = [...groupBy(prefixes, String)].sort((a, b) => weight(b) - weight(a))[0] ?? [];
  return prefix === undefined ? undefined : prefix === "" ? "[0-9]*" : `${prefix}*`;
}
