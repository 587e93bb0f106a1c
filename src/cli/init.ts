import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type { InitOptions, InitResult } from "../adopt/init/init.js";
import type { SetupOptions, SetupResult } from "../adopt/setup/setup.js";
import { isFile } from "../base/files.js";
import { counted, listed, visible } from "../base/phrases.js";
import { formatProblem, InputError } from "../base/problems.js";
import { blocks, formatFinding } from "../check/report/text.js";
import { findRegistry, nearestRegistry } from "../load/locate.js";
import { registryCommand, withRootOptions } from "./options.js";
import { fail, finish } from "./output.js";
import { terminal } from "./terminal.js";

const CI_STEP = `Then add a CI job with \`init --ci github\` or \`init --ci gitlab\`. Elsewhere, run this in a checkout with full history:

  npx capword check`;

export function addInit(program: Command): void {
  const command = registryCommand(
    program,
    "init",
    "write a registry for a project that has none",
    "capword init --from-typescript src/capabilities.ts --from-rust agent/src/caps.rs",
  );
  withRootOptions(command)
    .option("--from-typescript <file>", "import this file's string constants as provisional words")
    .option("--from-rust <file>", "the same, from Rust")
    .option("--setup", "also add npm scripts, and mark the outputs for git and formatters")
    .addOption(new Option("--ci <service>", "also write a CI job").choices(["github", "gitlab"]))
    .action(async ({ setup, ci, ...options }: InitOptions & SetupOptions) => {
      const [{ init }, { setUp }, { withPrompt }] = await Promise.all([
        import("../adopt/init/init.js"),
        import("../adopt/setup/setup.js"),
        import("./prompt.js"),
      ]);
      const isAsked = setup || ci;
      const existing = isAsked && existingRegistry(options);
      if (existing)
        return finish(blocks([visible(prepared(await setUp(existing, { setup, ci })))]));

      const { result, done, failure } = await withPrompt(async (ask) => {
        const result = await init({ ...options, ask });
        const parts = isAsked ? { setup, ci } : ask && { ask };
        try {
          return { result, done: parts && (await setUp(result.file, parts)) };
        } catch (error) {
          // The registry is written by now, and what is said of it is said only once.
          if (error instanceof InputError) return { result, failure: error.message };
          throw error;
        }
      });
      const display = terminal();
      finish(
        blocks([
          ...result.findings.map((finding) => formatFinding(finding, display)),
          visible(outcome(result)),
          ...(done ? [visible(prepared(done))] : []),
          ...(result.offers.length > 0 ? [visible(offer(result, options))] : []),
          `Next, read it through, run \`${done?.exec ?? "npx"} capword generate\`, and commit the result.`,
          ...(done?.hasCi ? [] : [CI_STEP]),
        ]),
        result.ok,
      );
      if (failure)
        fail(
          `${failure}\nThe registry is written. Once this is mended, run init again with --setup or --ci.`,
        );
    });
}

/** The registry to prepare the repository for, unless an option says what to write in a new one. */
function existingRegistry({ registry, ...drafting }: InitOptions): string | undefined {
  if (Object.keys(drafting).length > 0) return undefined;
  const cwd = resolve(".");
  const path = registry === undefined ? nearestRegistry(cwd) : findRegistry(cwd, registry);
  return path && isFile(path) ? path : undefined;
}

function prepared({ done, advice }: SetupResult): string {
  return [
    done.length > 0 ? "Prepared the repository:" : "Added nothing to the repository.",
    ...done.map(({ file, what }) => `  ${file}: ${what}`),
    ...advice,
  ].join("\n");
}

/** `init` never overwrites, so the command starts by deleting what this run wrote. */
function offer({ file, offers }: InitResult, options: InitOptions): string {
  const best = (language: string): string | undefined =>
    offers.find((each) => each.language === language)?.file;
  const args = Object.entries({
    registry: options.registry,
    proto: options.proto,
    sends: options.sends,
    calls: options.calls,
    serves: options.serves,
    "from-typescript": options.fromTypescript ?? best("typescript"),
    "from-rust": options.fromRust ?? best("rust"),
  }).flatMap(([option, values]) =>
    [values ?? []].flat().map((value) => `--${option} ${quoted(value)}`),
  );
  return [
    "These files seem to hold words that your agents already announce:",
    ...offers.map(({ file, words }) => `  ${file}: ${listed(words, "and", 5)}`),
    "Import them before you commit a lock, since a word can be provisional only until then:",
    "",
    `  rm ${quoted(file)} && npx capword init ${args.join(" ")}`,
  ].join("\n");
}

/** As one argument of a POSIX shell, which no program takes for an option. */
function quoted(text: string): string {
  const argument = text.replace(/^-/, "./-");
  return /^[\w./,-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}

function outcome({
  file,
  protocol,
  submodules,
  released,
  branch,
  hasSource,
  words,
  flags,
  lateFlags,
}: InitResult): string {
  const fields = (isCertain: boolean): string =>
    listed(
      (protocol?.contents ?? [])
        .filter((each) => each.isCertain === isCertain)
        .map(({ type, field }) => `${type}.${field}`),
      "and",
      5,
    );
  const facts = [
    !protocol && "No .proto file was found, so the wire is not watched yet.",
    protocol?.sends.length && `The platform sends ${listed(protocol.sends)}.`,
    protocol?.calls.length && `The platform calls ${listed(protocol.calls)}.`,
    protocol?.isCallerAssumed &&
      "That is assumed. If agents call a service, as when they poll, move it from calls and receives to serves, or name it with --serves.",
    protocol?.serves?.length &&
      `The platform serves ${listed(protocol.serves)}, and sends the responses.`,
    protocol?.undecided.length &&
      `Which side sends on the streaming ${listed(protocol.undecided)}? Both are watched until you say, in the registry.`,
    protocol?.external.length &&
      `The files of ${listed(protocol.external)} are not here, so the insides of ${counted(protocol.unwatched.length, "type")} are not watched.`,
    fields(true) && `The bits of ${fields(true)} are watched, as the comments name their enums.`,
    fields(false) && `Under protocol, confirm the guess at what is in ${fields(false)}.`,
    protocol?.unreached.length &&
      `No root reaches ${listed(protocol.unreached, "or", 12)}. List any that travel under sends or receives.`,
    protocol?.passedOver.length &&
      `No root was taken from ${listed(protocol.passedOver, "or", 5)}, as the path suggests a copy or a test.`,
    protocol?.leftOut.length &&
      "Some .proto files were left out, with those that import them, and are not watched:",
    ...(protocol?.leftOut ?? []).slice(0, 10).map((problem) => `  ${formatProblem(problem)}`),
    ...submodules.map((problem) => formatProblem(problem)),
    submodules.length && `Then delete ${file}, and run init again.`,
    !hasSource &&
      "No TypeScript, Rust or Go source was found, so the only output is Markdown. For constants, add typescript, rust or go under outputs, as in `typescript: src/capabilities.ts`.",
    branch && `There are no release tags, so every lock on ${branch} counts as released.`,
    released.length && `Releases are the tags ${listed(released)}.`,
    released.length > 1 && "Under released, delete any series that no agent is built from.",
    words && `Imported ${counted(words, "provisional word")}, with empty covers.`,
    flags &&
      `Under harmless, prune the commands of ${counted(flags, "flag")} that can travel beside a oneof.`,
    ...lateFlags.slice(0, 5),
    lateFlags.length &&
      `Older agents lack ${counted(lateFlags.length, "flag")}. The comments under harmless say what to do.`,
  ];
  return [`Wrote ${file}.`, ...facts.filter(Boolean).map((fact) => `  ${fact}`)].join("\n");
}
