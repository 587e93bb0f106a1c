import { REGISTRY_LIMIT } from "../load/project.js";
import { reversePath } from "../load/registry/reverse.js";
import { isPlaceholder, WORD_NAME, WORD_NAME_RULE } from "../load/registry/schema.js";
import { splice } from "../load/registry/splice.js";
import { type Contract, stanceOf } from "../model/contract.js";
import { directionsOf, type Project, sidesOf } from "../model/project.js";
import { summarise, type WordSummary } from "../report/word.js";
import { type Ask, required } from "../steps/ask.js";
import { type CoversOptions, coversFor } from "../steps/choose-covers.js";
import { namesFor } from "../steps/name-constants.js";
import { type CompareOptions, loadDraft, openProject, releasedContract } from "../steps/open.js";
import { type Prepared, writeInTurn } from "../steps/take-turns.js";
import { known } from "../support/collections.js";
import { readBytes } from "../support/files.js";
import { relativePath } from "../support/paths.js";
import { suggestion } from "../support/phrases.js";
import { InputError } from "../support/problems.js";
import { decodeExactly, decodeText, encodeLike } from "../support/text.js";
import { type GenerateResult, prepare, releasedOrOnDisk } from "./generate.js";

export interface AddOptions extends CompareOptions, CoversOptions {
  means?: string;
  why?: string;
  since?: string;
  constant?: string;
  announced?: string;
  tightens?: string;
  /** Also drafts a `send` for each of its uses. */
  example?: boolean;
  /** Adds it under `reverse`. `announce` and `decline` then name platforms. */
  reverse?: boolean;
  only?: string[];
  announce?: string[];
  /** Each is `AGENT=REASON`. */
  decline?: string[];
}

type AddResult = GenerateResult & { word: WordSummary };

/** Adds a word and generates. If the result would not pass, no file changes. */
export function add(word: string, options: AddOptions): Promise<AddResult> {
  const answers = new Map<string, string[]>();
  return writeInTurn(options, () =>
    prepareWord(word, { ...options, ask: options.ask && remembering(options.ask, answers) }),
  );
}

/** Gives the `answers` of an earlier attempt before it asks, and records new ones there. */
function remembering(ask: Ask, answers: Map<string, string[]>): Ask {
  const earlier = structuredClone(answers);
  return async (question) => {
    const remembered = earlier.get(question)?.shift();
    if (remembered !== undefined) return remembered;
    const answer = await ask(question);
    answers.set(question, [...(answers.get(question) ?? []), answer]);
    return answer;
  };
}

async function prepareWord(word: string, options: AddOptions): Promise<Prepared<AddResult>> {
  const project = openProject(options);
  const direction = directionOf(project, options);
  const { contract, paths } = direction;
  const { receiver } = sidesOf(direction);
  const at = (...path: string[]): string[] =>
    direction.isReverse ? reversePath(path).map(String) : path;
  const file = relativePath(paths.cwd, paths.registry);
  if (!WORD_NAME.test(word)) throw new InputError(`"${word}" cannot be a word. ${WORD_NAME_RULE}`);
  const owner = directionsOf(project).find((each) => each.contract.words.has(word));
  if (owner) {
    throw new InputError([
      {
        ...owner.sources.registry("words", word),
        message: `${word} is already a word. A new ability needs a new name.`,
      },
    ]);
  }
  const released = releasedOrOnDisk(project, options.against, true);
  const prose = async (key: "means" | "why", question: string): Promise<string> => {
    const text =
      options[key] ??
      (await required(
        options.ask,
        question,
        `Give --${key}. ${question}`,
        (answer) => !isPlaceholder(answer),
      ));
    if (isPlaceholder(text)) throw new InputError(`--${key} is a placeholder. ${question}`);
    return text;
  };
  const before = releasedContract(released);
  const one = `${receiver === "agent" ? "an" : "a"} ${receiver}`;
  const entry = {
    since: options.since,
    means: await prose("means", `What does ${one} that announces the word promise?`),
    why: await prose("why", `What goes wrong with ${one} that lacks it?`),
    ...namesFor(project.contract, word, options.constant),
    announced: options.announced,
    tightens: options.tightens,
    covers: await coversFor(contract, direction.isReverse ? before?.reverse : before, options),
  };
  const reasons = await decisions(direction, word, options);

  const original = readBytes(paths.registry, file, REGISTRY_LIMIT) ?? Buffer.of();
  let text = splice(decodeExactly(original), at("words"), { [word]: entry });
  let edited = reload(project, text);
  const now = (): Contract => directionOf(edited, options).contract;
  if (options.example) {
    const { draftExamples } = await import("../steps/draft-examples.js");
    const examples = draftExamples(now(), known(now().words, word));
    text = splice(decodeExactly(original), at("words"), { [word]: { ...entry, examples } });
    edited = reload(project, text);
  }
  // Agents that share a list are edited once, at its anchor, which comes first in the file.
  const lineOf = (agent: string): number => direction.sources.registry("agents", agent).line;
  for (const [agent, reason] of [...reasons].sort(([a], [b]) => lineOf(a) - lineOf(b))) {
    if (stanceOf(known(now().agents, agent), word) !== "undecided") continue;
    text = splice(
      text,
      at("agents", agent, reason === undefined ? "announces" : "declines"),
      reason === undefined ? [word] : { [word]: reason },
    );
    edited = reload(project, text);
  }
  requireAsAsked(contract, now(), word, reasons);
  const { result, files } = prepare(edited, released, options.only, [
    { path: paths.registry, text: encodeLike(original, text) },
  ]);
  const summary = summarise(now(), known(now().words, word), direction.isReverse);
  return { result: { ...result, word: summary }, files };
}

function directionOf(project: Project, { reverse }: AddOptions): Project {
  if (!reverse) return project;
  if (project.reverse) return project.reverse;
  throw new InputError(
    '--reverse: the registry has no "reverse". Add that first, with the messages that agents send under its "sends".',
  );
}

/** Each agent's reason for declining, or nothing where it announces. */
async function decisions(
  direction: Project,
  word: string,
  { announce = [], decline = [], ask }: AddOptions,
): Promise<Map<string, string | undefined>> {
  const { contract } = direction;
  const { receiver } = sidesOf(direction);
  const reasons = new Map<string, string | undefined>();
  const decide = (flag: string, agent: string, reason?: string): void => {
    if (!contract.agents.has(agent))
      throw new InputError(
        `${flag} ${agent}: the registry has no such ${receiver}.${suggestion(agent, contract.agents.keys())}`,
      );
    if (reasons.has(agent))
      throw new InputError(`${flag} ${agent}: that ${receiver} is named twice.`);
    reasons.set(agent, reason);
  };
  for (const agent of announce) decide("--announce", agent);
  for (const item of decline) {
    const [, agent = "", reason] = /^([^=]*)=(.*\S.*)$/s.exec(item) ?? [];
    if (reason === undefined) throw new InputError(`--decline ${item}: write AGENT=REASON.`);
    decide("--decline", agent.trim(), reason.trim());
  }
  for (const agent of [...contract.agents.keys()].filter((name) => !reasons.has(name))) {
    const otherwise = `Say whether ${agent} announces ${word}, with --announce ${agent} or --decline "${agent}=REASON".`;
    const answer = await required(
      ask,
      `Does ${agent} have the handler, and announce it? (y/n)`,
      otherwise,
      (each) => /^(y|yes|n|no)$/i.test(each),
    );
    reasons.set(
      agent,
      /^y/i.test(answer)
        ? undefined
        : await required(
            ask,
            `Why does ${agent} decline it?`,
            otherwise,
            (each) => !isPlaceholder(each),
          ),
    );
  }
  return reasons;
}

function reload({ paths }: Project, text: string): Project {
  return loadDraft(
    paths.registry,
    paths.cwd,
    decodeText(Buffer.from(text), paths.registry),
    "The word was not added. ",
  );
}

/** Through an anchor, an insertion can reach more than it was meant to. */
function requireAsAsked(
  before: Contract,
  after: Contract,
  word: string,
  reasons: Map<string, string | undefined>,
): void {
  const isAsAsked = [...reasons].every(([agent, reason]) => {
    const [was, is] = [known(before.agents, agent), known(after.agents, agent)];
    const count = was.announces.length + was.declines.size + 1;
    return is.declines.get(word) === reason && is.announces.length + is.declines.size === count;
  });
  if (!isAsAsked || after.words.size !== before.words.size + 1) {
    throw new InputError(
      "The word was not added, because anchors in the registry share what would have to differ. Edit it by hand.",
    );
  }
}
