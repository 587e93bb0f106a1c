// The roots of one protocol in the gate's data.
import { type Fact, ownerAndMember, withKey } from "../../../gate/runtime/facts.js";

export interface Root {
  /** As `check` is given it. */
  name: string;
  type: string;
  /** Its type, or its service and its method. */
  items: string[];
}

export interface Roots {
  all: Root[];
  /** Endings that several types' names share. */
  ambiguous: Set<string>;
  /** Rust expressions for the uses of roots, by item. */
  uses: Map<string, string>;
}

export function readRoots(facts: Fact[]): Roots {
  const lines = withKey(facts, "sends", "calls", "receives", "returns");
  const all = lines.map(({ terms: [name = "", type] }): Root => {
    if (type === undefined) return { name, type: name, items: [name] };
    const [service, method] = ownerAndMember(name);
    return { name: `/${service}/${method}`, type, items: [service, name] };
  });
  const ambiguous = new Set(withKey(facts, "ambiguous").flatMap(({ terms }) => terms));
  return { all, ambiguous, uses: new Map() };
}

/** A root, a service or a method, by the shortest ending that no other type's name has. */
export function shortItem(roots: Roots, kind: string, name: string): string {
  if (kind === "method") {
    const [service, method] = ownerAndMember(name);
    return `${shortItem(roots, "service", service)}.${method}`;
  }
  const parts = name.split(".");
  const endings = parts.map((_, at) => parts.slice(-at - 1).join("."));
  return endings.find((ending) => !roots.ambiguous.has(ending)) ?? name;
}
