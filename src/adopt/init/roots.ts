// Proposes which messages travel which way.
import type { Roots } from "../../contract/contract.js";
import { holdersOf, reachable, surrounding } from "../../contract/reach.js";
import { lastName, type Method, type Types } from "../../contract/types.js";
import { isLeaf } from "../../contract/well-known.js";

/** A method whose responses stream, so that either side could be the one that gives commands. */
export interface Stream {
  service: string;
  method: Method;
}

/** `platform`: it calls the method. `agent`: the agent dials out. `both`: nobody has said. */
export type Caller = "platform" | "agent" | "both";

const FROM_AGENT =
  /(Reply|Response|Result|Event|Hello|Report|Heartbeat|Ack)$|^Agent(To|Message)|To(Server|Platform)$/;

export function streamsOf(types: Types): Stream[] {
  return [...types.services.values()].flatMap(({ name, methods }) =>
    [...methods.values()]
      .filter(({ streams }) => streams === "both" || streams === "response")
      .map((method) => ({ service: name, method })),
  );
}

/** The messages that no other holds. Of those that hold each other, the first declared. */
export function outermost(types: Types, names: string[]): string[] {
  const tops = names.filter((name) => holdersOf(types, name).every(({ type }) => type === name));
  const reached = reachable(types, tops);
  for (const name of names) {
    if (reached.has(name)) continue;
    const inside = reachable(types, [name]);
    if ([...surrounding(types, name)].some((outer) => !inside.has(outer))) continue;
    tops.push(name);
    for (const each of inside) reached.add(each);
  }
  return tops;
}

/** `isOwn` tells the project's types from those of its imports. */
export function proposeRoots(
  types: Types,
  isOwn: (name: string) => boolean,
  callers: Map<Stream, Caller>,
): Roots {
  const services = [...types.services.keys()].filter(isOwn);
  if (services.length === 0) {
    const names = [...types.messages.keys()].filter((name) => !isLeaf(types, name) && isOwn(name));
    const tops = outermost(types, names);
    const receives = tops.filter((name) => FROM_AGENT.test(lastName(name)));
    const sends = tops.filter((name) => !receives.includes(name));
    return sends.length > 0
      ? { sends, calls: [], receives }
      : { sends: receives, calls: [], receives: [] };
  }
  const streams = (wanted: Caller): Stream[] =>
    [...callers].flatMap(([stream, caller]) => (caller === wanted ? [stream] : []));
  // One side serves a whole service, so where the agent dials one method, it calls them all.
  const serves = [...new Set(streams("agent").map(({ service }) => service))];
  const calls = services.filter((name) => !serves.includes(name));
  const responses = new Set(streams("both").map(({ method }) => method.response));
  return {
    sends: [...responses].filter((name) => !isLeaf(types, name)),
    calls,
    serves,
    receives: calls,
  };
}

/** What comes back for these roots: a called service's responses, and the request that a sent response answers. */
export function repliesTo(types: Types, { sends, calls }: Omit<Roots, "receives">): string[] {
  const requests = [...types.services.values()]
    .filter(({ name }) => !calls.includes(name))
    .flatMap(({ methods }) => [...methods.values()])
    .flatMap(({ request, response }) => (sends.includes(response) ? [request] : []));
  return [...new Set([...calls, ...requests.filter((name) => !isLeaf(types, name))])];
}
