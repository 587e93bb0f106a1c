import { type Ask, required } from "../base/ask.js";
import { known } from "../base/collections.js";
import { readBytes } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import { suggestion } from "../base/phrases.js";
import { InputError } from "../base/problems.js";
import { decodeExactly, decodeText, encodeLike } from "../base/text.js";
import { type GenerateResult, prepare, releasedOrOnDisk } from "../check/generate.js";
import { type CompareOptions, loadDraft, openProject, releasedContract } from "../check/open.js";
import { judgeAgainst } from "../check/plan.js";
import { type CommandSummary, summariseCommands } from "../check/report/new-commands.js";
import { summarise, type WordSummary } from "../check/report/word.js";
import { type Prepared, writeInTurn } from "../check/take-turns.js";
import { type Agent, type Contract, type Stance, stanceOf } from "../contract/contract.js";
import type { FindingParts } from "../contract/findings.js";
import { directionsOf, type Project, sidesOf } from "../contract/project.js";
import { reversePath } from "../contract/registry-path.js";
import { REGISTRY_LIMIT } from "../load/project.js";
import { splice } from "../load/registry/splice.js";
import { isPlaceholder, WORD_NAME, WORD_NAME_RULE } from "../load/registry/values.js";
import { type CoversOptions, coversFor } from "./choose-covers.js";
import { gather } from "./gather.js";
import { namesFor } from "./name-constants.js";

export interface AddOptions extends CompareOptions, CoversOptions {
  means?: string;
  why?: string;
  since?: string;
  constant?: string;
  announced?: string;
  tightens?: string;
  /** Also drafts a `send` for each of its uses. */
  example?: boolean;
  /** Adds it under `reverse`. `announce`, `conditional` and `decline` then name platforms. */
  reverse?: boolean;
  only?: string[];
  announce?: string[];
  /** Each is `AGENT=CONDITION`. */
  conditional?: string[];
  /** Each is `AGENT=REASON`. */
  decline?: string[];
}

/** `text` is the condition or the reason. */
interface Decision {
  stance: Stance;
  text?: string;
}

type AddResult = GenerateResult & { commands: CommandSummary[]; word: WordSummary };

/**
 * Adds a word and generates. If the result would not pass, no file changes, except that a word with
 * `covers` that brings no error of its own goes into the registry.
 */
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
  const at = (...path: string[]): string[] => (direction.isReverse ? reversePath(path) : path);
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
  const prose = async (key: "means" | "why" | "tightens", question: string): Promise<string> => {
    const given = options[key];
    if (given !== undefined && !isPlaceholder(given)) return given;
    const fault = given === undefined ? `Give --${key}.` : `--${key} is a placeholder.`;
    return required(options.ask, question, `${fault} ${question}`, (each) => !isPlaceholder(each));
  };
  const before = releasedContract(released);
  const one = `${receiver === "agent" ? "an" : "a"} ${receiver}`;
  const [means, why, names, tightens, covers, decided] = await gather(options.ask, [
    () => prose("means", `What does ${one} that announces the word promise?`),
    () => prose("why", `What goes wrong with ${one} that lacks it?`),
    () => namesFor(project.contract, word, options.constant),
    async () =>
      options.tightens && prose("tightens", "Why may the word cover messages that are sent today?"),
    () => coversFor(contract, direction.isReverse ? before?.reverse : before, options),
    () => decisions(direction, word, options),
  ]);
  const { since, announced } = options;
  const entry = { since, means, why, ...names, announced, tightens, covers };

  const original = readBytes(paths.registry, file, REGISTRY_LIMIT) ?? Buffer.of();
  let text = splice(decodeExactly(original), at("words"), { [word]: entry });
  let edited = reload(project, text);
  const now = (): Contract => directionOf(edited, options).contract;
  if (options.example) {
    const { draftExamples } = await import("./draft-examples.js");
    const examples = draftExamples(now(), known(now().words, word));
    text = splice(decodeExactly(original), at("words"), { [word]: { ...entry, examples } });
    edited = reload(project, text);
  }
  // Agents that share a list are edited once, at its anchor, which comes first in the file.
  const lineOf = (agent: string): number => direction.sources.registry("agents", agent).line;
  for (const [agent, decision] of [...decided].sort(([a], [b]) => lineOf(a) - lineOf(b))) {
    if (stanceOf(known(now().agents, agent), word) !== "undecided") continue;
    text = splice(
      text,
      at("agents", agent, decision.stance),
      decision.stance === "announces" ? [word] : { [word]: decision.text },
    );
    edited = reload(project, text);
  }
  requireAsAsked(contract, now(), word, decided);
  const registry = { path: paths.registry, text: encodeLike(original, text) };
  const { result, files } = prepare(edited, released, options.only, [registry]);
  const summary = summarise(now(), known(now().words, word), direction.isReverse);
  const commands = summariseCommands(
    direction.isReverse ? before?.reverse : before,
    now(),
    known(now().words, word),
  );
  // The lock and the outputs wait until the other errors are mended, so that they record none.
  if (
    !result.ok &&
    options.covers &&
    !hasNewError(judgeAgainst(project, released), result.findings)
  )
    return { result: { ...result, written: [file], commands, word: summary }, files: [registry] };
  return { result: { ...result, commands, word: summary }, files };
}

/** Places do not count, since the new word moves the lines below it. */
function hasNewError(before: FindingParts[], after: FindingParts[]): boolean {
  const errors = (findings: FindingParts[]): string[] =>
    findings
      .filter(({ severity }) => severity === "error")
      .map(({ rule, word, use, what }) => JSON.stringify([rule, word, use, what]));
  const old = new Set(errors(before));
  return errors(after).some((error) => !old.has(error));
}

function directionOf(project: Project, { reverse }: AddOptions): Project {
  if (!reverse) return project;
  if (project.reverse) return project.reverse;
  throw new InputError(
    '--reverse: the registry has no "reverse". Add that first, with the messages that agents send under its "sends".',
  );
}

/** Each agent's stance on the word, from the options or else by asking. */
async function decisions(
  direction: Project,
  word: string,
  { announce = [], conditional = [], decline = [], ask }: AddOptions,
): Promise<Map<string, Decision>> {
  const { contract } = direction;
  const { receiver } = sidesOf(direction);
  const decided = new Map<string, Decision>();
  const decide = (option: string, agent: string, decision: Decision): void => {
    if (!contract.agents.has(agent))
      throw new InputError(
        `${option} ${agent}: the registry has no such ${receiver}.${suggestion(agent, contract.agents.keys())}`,
      );
    if (decided.has(agent))
      throw new InputError(`${option} ${agent}: that ${receiver} is named twice.`);
    decided.set(agent, decision);
  };
  const decideWithText = (option: string, item: string, stance: Stance, form: string): void => {
    const [, agent = "", text] = /^([^=]*)=(.*\S.*)$/s.exec(item) ?? [];
    if (text === undefined) throw new InputError(`${option} ${item}: write ${form}.`);
    decide(option, agent.trim(), { stance, text: text.trim() });
  };
  for (const agent of announce) decide("--announce", agent, { stance: "announces" });
  for (const item of conditional)
    decideWithText("--conditional", item, "conditional", "AGENT=CONDITION");
  for (const item of decline) decideWithText("--decline", item, "declines", "AGENT=REASON");
  const undecided = [...contract.agents.keys()].filter((agent) => !decided.has(agent));
  await gather(
    ask,
    undecided.map((agent) => async () => decided.set(agent, await askStance(agent, word, ask))),
  );
  return decided;
}

async function askStance(agent: string, word: string, ask: Ask | undefined): Promise<Decision> {
  const otherwise = `Say whether ${agent} announces ${word}, with --announce ${agent} or --decline "${agent}=REASON". If that depends on the host or the build, use --conditional "${agent}=CONDITION".`;
  const answer = await required(
    ask,
    `Does ${agent} have the handler, and announce it? (y/n, or s for only some hosts or builds)`,
    otherwise,
    (each) => /^(y|yes|n|no|s|some)$/i.test(each),
  );
  const prose = (question: string): Promise<string> =>
    required(ask, question, otherwise, (each) => !isPlaceholder(each));
  if (/^y/i.test(answer)) return { stance: "announces" };
  return /^s/i.test(answer)
    ? { stance: "conditional", text: await prose(`On what condition does ${agent} announce it?`) }
    : { stance: "declines", text: await prose(`Why does ${agent} decline it?`) };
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
  decided: Map<string, Decision>,
): void {
  const count = ({ announces, conditional, declines }: Agent): number =>
    announces.length + (conditional?.size ?? 0) + declines.size;
  const isAsAsked = [...decided].every(([agent, { stance, text }]) => {
    const [was, is] = [known(before.agents, agent), known(after.agents, agent)];
    const written = is.declines.get(word) ?? is.conditional?.get(word);
    return stanceOf(is, word) === stance && written === text && count(is) === count(was) + 1;
  });
  if (!isAsAsked || after.words.size !== before.words.size + 1) {
    throw new InputError(
      "The word was not added, because anchors in the registry share what would have to differ. Edit it by hand.",
    );
  }
}
