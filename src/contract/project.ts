import type { Place } from "../base/problems.js";
import type { Contract } from "./contract.js";
import type { Entry } from "./entries.js";
import type { Example, VerifySettings } from "./examples.js";
import type { RegistryPath } from "./registry-path.js";
import type { History } from "./releases.js";

export const REGISTRY_NAME = "capabilities.yaml";
export const LOCK_NAME = "capabilities.lock";

/** The registry's `released`. */
export type ReleasedBy =
  /** Patterns of tags. One that starts with `!` excludes. */
  | { tags: string[] }
  /** With no `branch`, it is the target branch. Without `history`, only the merge base counts. */
  | { branch?: string; history: boolean };

/** Where things are written. A proto's lines are worked out only when they are asked for. */
export interface Sources {
  /** The deepest part of this path that the registry has. */
  registry(...path: RegistryPath): Place;
  entry(entry: Entry): Place;
  /** The path that `registry` takes to find this entry. */
  entryPath(entry: Entry): RegistryPath;
  example?(example: Example): Place;
  /** A type, or a member written as `pkg.Type.member`. */
  declaration(fullName: string): Place;
}

export const HEADER_LIMIT = 2000;

export interface Output {
  /** Its key under `outputs`. */
  name: string;
  /** Absolute. */
  path: string;
  /** How other generated files refer to it. */
  cite: string;
  /** What the file starts with, as a comment. */
  header?: string;
  /** The package of a built-in `go` or `go-gate` output. */
  package?: string;
  /** The user's own, in place of a built-in one. */
  template?: Template;
}

export type Template = (
  view: object,
  helpers: Record<string, (...args: unknown[]) => string>,
) => string;

export interface Project {
  contract: Contract;
  sources: Sources;
  outputs: Output[];
  released: ReleasedBy;
  registryText: string;
  /** The registry's `sources` key. */
  sourceGlobs: string[];
  /** The registry's `protocol.external`. */
  external?: string[];
  verify?: VerifySettings;
  /** Absolute paths. */
  paths: {
    cwd: string;
    registry: string;
    lock: string;
    include: string[];
    protos: string[];
    descriptors?: string;
    repository?: string;
  };
  /** How generated files refer to the registry. */
  cite: string;
  /** The same project, seen from the other direction: its contract is `contract.reverse`. */
  reverse?: Project;
  isReverse?: true;
}

/** The project and, where it has one, its reverse. */
export function directionsOf(project: Project): Project[] {
  return project.reverse ? [project, project.reverse] : [project];
}

/** Who announces a direction's words, and who sends its messages. */
export function sidesOf({ isReverse }: Pick<Project, "isReverse">): {
  receiver: string;
  sender: string;
} {
  return isReverse
    ? { receiver: "platform", sender: "agent" }
    : { receiver: "agent", sender: "platform" };
}

export type Released =
  | {
      status: "found";
      /** The nearest release. */
      contract: Contract;
      label: string;
      history?: History;
    }
  /** A first adoption, or every release on this line is gone. */
  | { status: "none"; label: string; history?: History }
  | { status: "unavailable"; reason: string };

export interface OutputFile {
  /** An output's name, or `lock`. */
  name: string;
  path: string;
  text: string;
}
