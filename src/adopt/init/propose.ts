// Finds a project's protos and roots, for `init` and for an `audit` that has no registry.
import { dirname } from "node:path";
import { type Ask, required } from "../../base/ask.js";
import { listed } from "../../base/phrases.js";
import { InputError } from "../../base/problems.js";
import { shortName, withSuffix } from "../../contract/spelling.js";
import { lastName } from "../../contract/types.js";
import { findLayout } from "./layout.js";
import { draftProtocol, type ProtocolDraft } from "./protocol.js";
import { type Caller, proposeRoots, repliesTo, type Stream, streamsOf } from "./roots.js";

export interface ProposeOptions {
  /** The folder of the protos. */
  proto?: string;
  sends?: string[];
  calls?: string[];
  serves?: string[];
  ask?: Ask;
}

/** `registry` is where the registry would be. Gives nothing where there is no proto. */
export async function proposeProtocol(
  registry: string,
  cwd: string,
  options: ProposeOptions,
): Promise<ProtocolDraft | undefined> {
  const { sends = [], calls = [], serves = [], ask } = options;
  const base = dirname(registry);
  const layout = findLayout(base, cwd, options.proto);
  if (sends.length + calls.length + serves.length > 0) {
    if (!layout)
      throw new InputError(
        "There is no .proto file in this folder or below it. Name their folder with --proto.",
      );
    const { schema } = layout;
    const fullNames = (names: string[]): string[] =>
      names.flatMap((name) => withSuffix(schema, name));
    const replies = repliesTo(schema, { sends: fullNames(sends), calls: fullNames(calls) });
    const receives = replies.map((name) => shortName(schema, name));
    return draftProtocol(layout, { sends, calls, serves, receives }, []);
  }
  if (!layout) return undefined;

  const { schema } = layout;
  const files = [...layout.own.values()];
  // A message that is the value of an option never travels.
  const optionTypes = new Set(
    files.flatMap(({ extensions }) => extensions.map(({ field }) => lastName(field.type))),
  );
  const own = new Set(
    files
      .flatMap(({ messages, services }) => [...messages, ...services])
      .flatMap(({ name }) => (optionTypes.has(lastName(name)) ? [] : [name])),
  );

  const callers = new Map<Stream, Caller>();
  const answers = new Map<string, Caller>();
  for (const stream of streamsOf(schema).filter(({ service }) => own.has(service))) {
    const caller = answers.get(stream.service) ?? (await askCaller(stream, ask));
    answers.set(stream.service, caller);
    callers.set(stream, caller);
  }
  const proposed = proposeRoots(schema, (name) => own.has(name), callers);
  const confirm = async (question: string, types: string[]): Promise<string[]> => {
    const short = types.map((name) => shortName(schema, name));
    if (!ask || short.length === 0) return short;
    const namesIn = (answer: string): string[] =>
      answer === "" ? short : answer === "none" ? [] : answer.split(/[\s,]+/).filter(Boolean);
    const isSound = (answer: string): boolean =>
      namesIn(answer).every((name) => withSuffix(schema, name).length === 1);
    return namesIn(
      await required(
        ask,
        `${question} Enter keeps ${listed(short, "and", 30)}. Or list them, or type none.`,
        "",
        isSound,
      ),
    );
  };
  const without = (types: string[], names: string[]): string[] =>
    types.filter((type) => !names.some((name) => withSuffix(schema, name).includes(type)));
  const sent = await confirm("Which messages does the platform send?", proposed.sends);
  const called = await confirm(
    "Which services does the platform call? Leave out those that agents call, as when they poll.",
    proposed.calls,
  );
  const served = await confirm(
    "Which services do agents call?",
    without([...proposed.calls, ...(proposed.serves ?? [])], called),
  );
  const roots = {
    sends: sent,
    calls: called,
    serves: served,
    receives: await confirm("What comes back?", without(proposed.receives, served)),
  };
  const undecided = [...callers].flatMap(([{ service, method }, caller]) =>
    caller === "both" ? [`${shortName(schema, service)}.${method.name}`] : [],
  );
  // On a stream, what comes back is sent unasked, so the platform may be the one that is behind.
  const fromAgents = [...callers].map(([{ method }, caller]) =>
    shortName(schema, caller === "platform" ? method.response : method.request),
  );
  const reverse = [...new Set(fromAgents)].filter(
    (name) => !roots.sends.includes(name) && !name.startsWith("google.protobuf."),
  );
  return {
    ...draftProtocol(layout, roots, undecided),
    reverse,
    isCallerAssumed: !ask && called.length > 0,
  };
}

async function askCaller({ service, method }: Stream, ask: Ask | undefined): Promise<Caller> {
  if (!ask) return "both";
  const question = `${lastName(service)}.${method.name} streams. Which side calls it? If the platform does, it sends ${lastName(method.request)}. If the agent dials out, the platform sends ${lastName(method.response)}. (platform/agent)`;
  const answer = await required(ask, question, "", (each) => /^(p|platform|a|agent)$/i.test(each));
  return /^p/i.test(answer) ? "platform" : "agent";
}
