// Visits every place where the registry names something in the protos, and gives its name today.
import { type Document, isAlias, isMap, isScalar, isSeq, type Scalar } from "yaml";
import { isWrappedInAny, typeInUrl } from "../contract/examples.js";
import { halvesAt, sentRootsNamed } from "../contract/reach.js";
import { ANY, childOf, jsonName } from "../contract/types.js";
import { fieldNow, only, type Renames, valueNow } from "./renames.js";
import { ownerNamed, respellType, respellUse, typeNamed } from "./respell.js";

/** The new text of each scalar that changes, in one direction and in `protocol`'s shared keys. */
export function respellDirection(
  document: Document,
  renames: Renames,
  isReverse: boolean,
): Map<Scalar, string> {
  const { before } = renames;
  const changed = new Map<Scalar, string>();

  const resolved = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
  const textOf = (node: unknown): string | undefined => {
    const scalar = resolved(node);
    return isScalar(scalar) ? scalar.source : undefined;
  };
  const pairsOf = (node: unknown): { key: unknown; value: unknown }[] => {
    const map = resolved(node);
    return isMap(map) ? map.items : [];
  };
  const itemsOf = (node: unknown): unknown[] => {
    const list = resolved(node);
    return isSeq(list) ? list.items : [];
  };
  const get = (node: unknown, name: string): unknown =>
    pairsOf(node).find(({ key }) => textOf(key) === name)?.value;
  const respell = (node: unknown, change: (text: string) => string): void => {
    const text = textOf(node);
    const now = text && change(text);
    if (now && now !== text) changed.set(resolved(node) as Scalar, now);
  };
  const use = (node: unknown, own?: string): void =>
    respell(node, (text) => respellUse(renames, text, own));
  const type = (node: unknown, kind?: "enums"): void =>
    respell(node, (text) => respellType(renames, text, kind));

  function entry(node: unknown): void {
    const subject = get(node, "use") ?? node;
    use(subject);
    const own = ownerNamed(renames, textOf(subject) ?? "");
    for (const key of ["with", "when"]) for (const item of itemsOf(get(node, key))) use(item, own);
  }

  function example(node: unknown): void {
    const steps = get(node, "steps");
    (steps ? itemsOf(steps) : [node]).forEach(step);
  }

  function step(node: unknown): void {
    const written = textOf(get(node, "root"));
    const root = only(sentRootsNamed(before, written && (typeNamed(renames, written) ?? written)));
    if (!root) return;
    if (!root.method) type(get(node, "root"));
    message(get(node, "send"), root.type);
    const reply =
      halvesAt(before, root.method)?.received ??
      only(before.receives.filter((name) => before.messages.has(name))) ??
      typeNamed(renames, textOf(get(node, "reply")) ?? "");
    type(get(node, "reply"));
    if (reply) message(get(node, "expect"), reply);
  }

  function message(node: unknown, name: string): void {
    const owner = name === ANY ? typeInUrl(textOf(get(node, "@type")) ?? "") : name;
    if (isWrappedInAny(owner)) return;
    const fields = [...(before.messages.get(owner)?.fields.values() ?? [])];
    for (const { key, value } of pairsOf(node)) {
      const written = textOf(key);
      const was =
        fields.find((field) => jsonName(field) === written) ??
        fields.find((field) => field.name === written);
      const is = was && fieldNow(renames, owner, was);
      if (!was || !is) continue;
      if (written !== is.name && written !== jsonName(is))
        respell(key, () => (written === was.name ? is.name : jsonName(is)));
      const inMap = pairsOf(value).map((pair) => pair.value);
      const child = childOf(was);
      for (const item of was.key ? inMap : was.label === "repeated" ? itemsOf(value) : [value]) {
        if (child) message(item, child);
        else if (was.kind === "enum") respell(item, (text) => valueNow(renames, was.type, text));
      }
    }
  }

  const protocol = get(document.contents, "protocol");
  for (const { key, value } of pairsOf(get(protocol, "embedded"))) {
    use(key);
    type(value);
  }
  for (const { key, value } of pairsOf(get(protocol, "bits"))) {
    use(key);
    type(value, "enums");
  }
  const top = isReverse ? get(document.contents, "reverse") : document.contents;
  for (const key of ["sends", "receives"])
    for (const root of itemsOf(get(isReverse ? top : protocol, key))) type(root);
  for (const { value: word } of pairsOf(get(top, "words"))) {
    itemsOf(get(word, "covers")).forEach(entry);
    itemsOf(get(word, "examples")).forEach(example);
    use(get(word, "announced"));
  }
  itemsOf(get(top, "harmless")).forEach(entry);
  itemsOf(get(get(top, "verify"), "examples")).forEach(example);
  for (const field of itemsOf(get(get(top, "verify"), "ignore"))) use(field);
  return changed;
}
