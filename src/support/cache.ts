import { ensure } from "./collections.js";

const FIRST = 8;

/**
 * A cache that holds the first few values, the last one, and each that had to be made a second
 * time. One pass over many large values then keeps few alive, and none is made more than twice.
 */
export function keptIfWanted<V>(): (key: string, make: () => V) => V {
  const seen = new Set<string>();
  const kept = new Map<string, V>();
  let last: { key: string; value: V } | undefined;
  return (key, make) => {
    if (last?.key === key) return last.value;
    if (seen.has(key) || kept.has(key) || kept.size < FIRST) return ensure(kept, key, make);
    last = { key, value: make() };
    seen.add(key);
    return last.value;
  };
}
