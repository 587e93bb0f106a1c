// Finds a project's protos and roots, for `init` and for an `audit` that has no registry.
import { dirname, resolve } from "node:path";
import { findLayout } from "../adopt/init/layout.js";
import type { ProtocolDraft } from "../adopt/init/registry-text.js";
import { type Caller, proposeRoots, type Stream, streamsOf } from "../adopt/init/roots.js";
import { folderRoot, readProtos } from "../load/proto/files.js";
import { link } from "../load/proto/link.js";
import { listed } from "../model/phrases.js";
import { failOn, InputError, type Problem } from "../model/problems.js";
import { shortName, withSuffix } from "../model/spelling.js";
import { lastName } from "../model/types.js";
import { type Ask, required } from "./ask.js";

export interface ProposeOptions {
  /** The folder of the protos. */
  proto?: string;
  sends?: string[];
  calls?: string[];
  ask?: Ask;
}

/** `registry` is where the registry would be. Gives nothing where there is no proto. */
export async function proposeProtocol(
  registry: string,
  cwd: string,
  options: ProposeOptions,
): Promise<ProtocolDraft | undefined> {
  const { sends = [], calls = [], ask } = options;
  const base = dirname(registry);
  const layout = findLayout(base, cwd, options.proto);
  if (sends.length + calls.length > 0) {
    if (!layout)
      throw new InputError(
        "There is no .proto file in this folder or below it. Name their folder with --proto.",
      );
    return { ...layout, sends, calls, receives: [], undecided: [] };
  }
  if (!layout) return undefined;

  const roots = layout.include.map((folder) => folderRoot(resolve(base, folder), cwd));
  const names = layout.files ?? roots[0]?.list() ?? [];
  const problems: Problem[] = [];
  const { files } = readProtos(
    roots,
    names.map((name) => ({ name, place: () => ({ file: name, line: 1 }) })),
    problems,
  );
  const schema = link(files, problems);
  failOn(problems);
  const own = new Set(
    names
      .flatMap((name) => [
        ...(files.get(name)?.messages ?? []),
        ...(files.get(name)?.services ?? []),
      ])
      .map(({ name }) => name),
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
  return {
    ...layout,
    sends: await confirm("Which messages does the platform send?", proposed.sends),
    calls: await confirm("Which services does the platform call?", proposed.calls),
    receives: await confirm("What comes back?", proposed.receives),
    undecided: [...callers].flatMap(([{ service, method }, caller]) =>
      caller === "both" ? [`${lastName(service)}.${method.name}`] : [],
    ),
  };
}

async function askCaller({ service, method }: Stream, ask: Ask | undefined): Promise<Caller> {
  if (!ask) return "both";
  const question = `${lastName(service)}.${method.name} streams. Which side calls it? If the platform does, it sends ${lastName(method.request)}. If the agent dials out, the platform sends ${lastName(method.response)}. (platform/agent)`;
  const answer = await required(ask, question, "", (each) => /^(p|platform|a|agent)$/i.test(each));
  return /^p/i.test(answer) ? "platform" : "agent";
}
