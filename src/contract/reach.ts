import { derived, ensure, known } from "../base/collections.js";
import { type Contract, type Roots, sendingServices } from "./contract.js";
import {
  childOf,
  childrenOf,
  type Field,
  linksOf,
  type MessageType,
  type Method,
  type Types,
} from "./types.js";
import { methodUse, type Use } from "./uses.js";

/** A message that travels on its own. */
export interface Root {
  type: string;
  sent: boolean;
  /** `pkg.Service/Name`, for a method's request or response. */
  method?: string;
}

export function rootsOf(protocol: Types & Roots): Root[] {
  const expand = (name: string, sent: boolean): Root[] => {
    const service = protocol.services.get(name);
    if (!service) return [{ type: name, sent }];
    return [...service.methods.values()].map((method) => ({
      type: halvesOf(protocol, name, method)[sent ? "sent" : "received"],
      sent,
      method: `${name}/${method.name}`,
    }));
  };
  return [
    ...[...protocol.sends, ...sendingServices(protocol)].flatMap((name) => expand(name, true)),
    ...[...protocol.receives, ...(protocol.serves ?? [])].flatMap((name) => expand(name, false)),
  ];
}

type Halves = Record<"sent" | "received", string>;

/** A method's request is sent and its response received, unless its service is under `serves`. */
export function halvesOf(
  { serves }: Pick<Roots, "serves">,
  service: string,
  method: Method,
): Halves {
  return serves?.includes(service)
    ? { sent: method.response, received: method.request }
    : { sent: method.request, received: method.response };
}

/** `halvesOf` the method `pkg.Service/Name`, where there is one. */
export function halvesAt(protocol: Types & Pick<Roots, "serves">, path = ""): Halves | undefined {
  const [service = "", name = ""] = path.split("/");
  const method = protocol.services.get(service)?.methods.get(name);
  return method && halvesOf(protocol, service, method);
}

/** The uses that a root has by being sent at all. */
export function rootUses(root: Root): Use[] {
  if (!root.method) return [{ kind: "root", type: root.type }];
  const use = methodUse(root.method);
  return [{ kind: "service", service: use.service }, use];
}

/** The name by which the gate knows a sent root: a full name, or a gRPC path. */
export function rootName(root: Root): string {
  return root.method ? `/${root.method}` : root.type;
}

/** The sent roots that a person's name for one could mean. With no name, it is all of them. */
export function sentRootsNamed(contract: Contract, wanted: string | undefined): Root[] {
  const roots = rootsOf(contract).filter((root) => root.sent);
  if (wanted === undefined) return roots;
  const dotted = (name: string): string => `.${name.replace(/^[./]/, "").replace("/", ".")}`;
  const exact = roots.filter((root) => dotted(rootName(root)) === dotted(wanted));
  return exact.length > 0
    ? exact
    : roots.filter((root) => dotted(rootName(root)).endsWith(dotted(wanted)));
}

/** These messages, and all that they contain at any depth. */
export function reachable(types: Types, from: Iterable<string>): Set<string> {
  const found = new Set(from);
  for (const name of found) {
    for (const field of known(types.messages, name).fields.values())
      if (childOf(field) !== undefined) for (const child of childrenOf(field)) found.add(child);
  }
  return found;
}

/** As `reachable`, but quicker, since a contract's types no longer change. */
function travelling(contract: Contract, sent: boolean): Set<string> {
  const found = new Set(rootsOf(contract).flatMap((root) => (root.sent === sent ? root.type : [])));
  for (const name of found)
    for (const { child } of waysFrom(known(contract.messages, name))) found.add(child);
  return found;
}

export const sentTypes = derived((contract: Contract) => travelling(contract, true));

export const receivedTypes = derived((contract: Contract) => travelling(contract, false));

/** A field that leads to a message. */
export interface Holder {
  type: string;
  field: Field;
}

const waysFrom = derived((message: MessageType) => {
  const ways: (Holder & { child: string })[] = [];
  for (const field of linksOf(message))
    for (const child of childrenOf(field)) ways.push({ type: message.name, field, child });
  return ways;
});

const holdersByType = derived((types: Types) => {
  const holders = new Map<string, Holder[]>();
  for (const message of types.messages.values())
    for (const way of waysFrom(message)) ensure(holders, way.child, () => []).push(way);
  return holders;
});

export function holdersOf(types: Types, type: string): Holder[] {
  return holdersByType(types).get(type) ?? [];
}

/** `type` and the messages around it, nearest first. Nothing beyond `stop` is looked at. */
export function surrounding(types: Types, type: string, stop?: string): Set<string> {
  const found = new Set([type]);
  for (const name of found) {
    if (name !== stop) for (const holder of holdersOf(types, name)) found.add(holder.type);
  }
  return found;
}

const rootTypes = derived(
  (contract: Contract) => new Set(rootsOf(contract).map(({ type }) => type)),
);
const anchors = derived((_: Contract) => new Map<string, Map<string, string>>());

/**
 * The outermost message that leads to `type` with no root, no `oneof`, no `stop` and no second way
 * in between. What is around the one is around the other, so a long chain is climbed only once.
 */
export function anchorOf(contract: Contract, type: string, stop = ""): string {
  const found = ensure(anchors(contract), stop, () => new Map());
  const chain: string[] = [];
  let at = type;
  while (!found.has(at)) {
    chain.push(at);
    const [holder, another] = holdersOf(contract, at);
    const isEnd =
      !holder || another || at === stop || holder.type === stop || rootTypes(contract).has(at);
    if (isEnd || hasOneof(known(contract.messages, holder.type))) found.set(at, at);
    else at = holder.type;
  }
  const anchor = known(found, at);
  for (const name of chain) found.set(name, anchor);
  return anchor;
}

const hasOneof = derived(({ fields }: MessageType) =>
  [...fields.values()].some(({ oneof }) => oneof !== undefined),
);

/** The fields of `outer` that lead to `inner`, with no other `outer` on the way. */
export function fieldsLeading(contract: Contract, outer: string, inner: string): Field[] {
  return [...surrounding(contract, anchorOf(contract, inner, outer), outer)]
    .flatMap((name) => (name === outer ? [] : holdersOf(contract, name)))
    .flatMap(({ type, field }) => (type === outer ? [field] : []))
    .sort((a, b) => a.number - b.number);
}

/** The type of an example's `send`, or nothing where the contract does not send that root. */
export function sentType(contract: Contract, root: string): string | undefined {
  return rootsOf(contract).find((each) => each.sent && rootName(each) === root)?.type;
}
