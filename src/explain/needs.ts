import { listed, suggestion } from "../base/phrases.js";
import { InputError } from "../base/problems.js";
import { decodeText } from "../base/text.js";
import { openProject, type ProjectOptions } from "../check/open.js";
import { brokenIn, type Contract, contractsIn } from "../contract/contract.js";
import { directionsOf, type Project, sidesOf } from "../contract/project.js";
import { type Root, rootName, rootsOf, sentRootsNamed } from "../contract/reach.js";
import { groundsIn, unknownGround, verdictOn } from "../contract/semantics/evaluate.js";
import { isBelow } from "../contract/versions.js";
import { type Decoded, decodeMessage } from "../load/message-bytes.js";
import { encodeJson } from "../load/message-json.js";
import { Malformed } from "../load/wire.js";
import type { Needs } from "./needs-report.js";

export interface NeedsOptions extends ProjectOptions {
  /** The input is encoded bytes, not protobuf JSON. */
  binary?: boolean;
  /** A sent message or a method. Not needed where there is only one. */
  root?: string;
  agent?: string;
  words?: string[];
  /** As in a hello. Without it, `broken` and `oldest` refuse nothing. */
  version?: string;
}

/** The generated gate's verdict on one message. `file` is the input's name in messages. */
export async function needs(
  read: () => Promise<Buffer>,
  file: string,
  options: NeedsOptions,
): Promise<Needs> {
  const project = openProject(options);
  const direction = directionOf(project, options);
  const { contract } = direction;
  const root = findRoot(contract, options.root);
  const agent = options.agent === undefined ? undefined : contract.agents.get(options.agent);
  if (options.agent !== undefined && !agent) {
    throw new InputError(
      `--agent ${options.agent}: the registry has no such ${sidesOf(direction).receiver}.${suggestion(options.agent, contract.agents.keys())}`,
    );
  }
  const input = await read();
  const bytes = options.binary
    ? input
    : encodeJson(contract, root.type, decodeText(input, file), file);
  const { message, unknown } = decode(contract, root.type, bytes, file);
  const grounds = [...groundsIn(contract, rootName(root), message), ...unknown.map(unknownGround)];
  const { needs: needed, uncovered } = verdictOn(grounds);
  const announced = new Set(agent?.announces ?? options.words ?? needed);
  const { version } = options;
  const { oldest } = contract;
  const outdated = version !== undefined && oldest !== undefined && isBelow(version, oldest);
  const broken = needed.flatMap((word) => {
    const all = contract.words.get(word)?.broken ?? [];
    if (version === undefined) return all.map((each) => ({ word, ...each }));
    const own = announced.has(word) && brokenIn({ broken: all }, version);
    return own ? [{ word, ...own }] : [];
  });
  const isBroken = (word: string): boolean =>
    version !== undefined && broken.some((each) => each.word === word);
  const missing = needed.filter((word) => !announced.has(word) || isBroken(word));
  const conditional = [...(agent?.conditional ?? [])].flatMap(([word, condition]) =>
    missing.includes(word) ? [{ word, condition }] : [],
  );
  return {
    needs: needed,
    missing,
    uncovered,
    ...(conditional.length > 0 && { conditional }),
    ...(broken.length > 0 && { broken }),
    ...(outdated && { outdated: { oldest } }),
    ...((outdated || missing.length + uncovered.length > 0) && {
      refusal: { grounds, words: contract.words, sides: sidesOf(direction) },
    }),
  };
}

function decode(contract: Contract, type: string, bytes: Uint8Array, file: string): Decoded {
  try {
    return decodeMessage(contract, type, bytes);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    throw new InputError([{ file, message: `The message is malformed: ${error.message}.` }]);
  }
}

/** The root tells the direction or, where none is given, the build does. */
function directionOf(project: Project, { root, agent = "" }: NeedsOptions): Project {
  const fits = ({ contract }: Project): boolean =>
    root === undefined ? contract.agents.has(agent) : sentRootsNamed(contract, root).length > 0;
  return directionsOf(project).find(fits) ?? project;
}

function findRoot(contract: Contract, wanted: string | undefined): Root {
  const roots = rootsOf(contract).filter((root) => root.sent);
  const found = sentRootsNamed(contract, wanted);
  if (found[0] && found.length === 1) return found[0];
  if (roots.length === 0)
    throw new InputError(
      'The registry has no "sends" or "calls" under "protocol", so there is no message to judge.',
    );
  if (found.length > 1)
    throw new InputError(
      `Say which message this is with --root: ${listed(found.map(rootName), "or")}.`,
    );
  const sendable = contractsIn(contract)
    .flatMap(rootsOf)
    .filter((root) => root.sent)
    .map(rootName);
  throw new InputError(
    `--root ${wanted}: the platform sends no such message or method.${suggestion(wanted ?? "", sendable)}`,
  );
}
