/** The keys and indexes that lead to a part of the registry, as in `["words", "lxc", "covers", 0]`. */
export type RegistryPath = (string | number)[];

/** Where the reverse direction writes what the forward one writes at this path. */
export function reversePath<Key>([first, ...rest]: readonly Key[]): (Key | string)[] {
  if (first === undefined) return ["reverse"];
  if (first === "protocol") return rest[0] === "external" ? [first, ...rest] : ["reverse", ...rest];
  if (first === "agents") return ["reverse", "platforms", ...rest];
  const isShared = ["released", "gone", "outputs", "sources"].includes(String(first));
  return isShared ? [first, ...rest] : ["reverse", first, ...rest];
}
