/** Returns the map's value for `key`, making it on first use. */
export function ensure<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: (key: K) => NoInfer<V>,
): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Keeps the first item of each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map((group) => group[0] as T);
}

export function sameItems<T>(one: readonly T[], other: readonly T[] | undefined): boolean {
  return one.length === other?.length && one.every((item, index) => item === other[index]);
}

/** Compares by code unit, so that no locale changes an output. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortedBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  return [...items]
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ item }) => item);
}

export function indexBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T> {
  const index = new Map<K, T>();
  for (const item of items) index.set(keyOf(item), item);
  return index;
}

/** Indexes items by name, in order of name. */
export function byName<T extends { name: string }>(items: Iterable<T>): Map<string, T> {
  return indexBy(
    [...items].sort((a, b) => compareText(a.name, b.name)),
    (item) => item.name,
  );
}

/** Caches what is derived from an object that never changes. */
export function derived<K extends object, V>(derive: (source: K) => V): (source: K) => V {
  const cache = new WeakMap<K, V>();
  // Not through `ensure`, which is slower for seeing every kind of map.
  return (source) => {
    let value = cache.get(source);
    if (value === undefined) {
      value = derive(source);
      cache.set(source, value);
    }
    return value;
  };
}

/** Looks up what loading has already shown to exist. */
export function known<K, V>(map: ReadonlyMap<K, V>, key: K): V {
  const value = map.get(key);
  if (value === undefined) throw new Error(`${String(key)} is missing from the contract`);
  return value;
}
