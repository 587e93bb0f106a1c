/**
 * An array that the hot loop reads only where it knows there is an item. Each
 * read says so with `as`, which costs nothing, and which this type calls for
 * whether or not `noUncheckedIndexedAccess` is on.
 */
export interface Unchecked<T> {
  readonly length: number;
  [index: number]: T | "no item";
}

/** A map from integers that reads an array for keys near the lowest. */
export interface Lookup<T> {
  first: number;
  near: (T | undefined)[];
  far: Map<number, T> | undefined;
}

export function lookupOf<T>(pairs: [number, T][]): Lookup<T> {
  const first = pairs.reduce((low, [key]) => Math.min(low, key), 1 << 29);
  // Starting with undefined gives every `near` one layout in the engine.
  const lookup: Lookup<T> = { first, near: [undefined], far: undefined };
  for (const [key, value] of pairs) {
    if (key - first < 128 + 4 * pairs.length) {
      while (lookup.near.length <= key - first) lookup.near.push(undefined);
      lookup.near[key - first] = value;
    } else {
      lookup.far ??= new Map();
      lookup.far.set(key, value);
    }
  }
  return lookup;
}

export function look<T>(lookup: Lookup<T>, key: number): T | undefined {
  const index = key - lookup.first;
  if (index >= 0 && index < lookup.near.length) return lookup.near[index];
  return lookup.far?.get(key);
}

/** The map's value for `key`, which is made on first use. */
export function ensure<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}
