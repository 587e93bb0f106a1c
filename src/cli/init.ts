import type { Command } from "commander";
import type { InitOptions, InitResult } from "../adopt/init/init.js";
import { counted, listed, visible } from "../base/phrases.js";
import { formatProblem } from "../base/problems.js";
import { blocks, formatFinding } from "../check/report/text.js";
import { registryCommand, withRootOptions } from "./options.js";
import { finish } from "./output.js";
import { terminal } from "./terminal.js";

const NEXT = `Next, read it through, run \`npx capword generate\`, and commit the result.
Then add this step to CI, in a checkout with full history (\`fetch-depth: 0\` on GitHub, \`GIT_DEPTH: 0\` on GitLab):

  - run: npx capword check`;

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
    .action(async (options: InitOptions) => {
      const [{ init }, { withPrompt }] = await Promise.all([
        import("../adopt/init/init.js"),
        import("./prompt.js"),
      ]);
      const result = await withPrompt((ask) => init({ ...options, ask }));
      const display = terminal();
      finish(
        blocks([
          ...result.findings.map((finding) => formatFinding(finding, display)),
          visible(outcome(result)),
          ...(result.offers.length > 0 ? [visible(offer(result, options))] : []),
          NEXT,
        ]),
        result.ok,
      );
    });
}

/** `init` never overwrites, so the command starts by deleting what this run wrote. */
function offer({ file, offers }: InitResult, options: InitOptions): string {
  const best = (language: string): string | undefined =>
    offers.find((each) => each.language === language)?.file;
  const flags = Object.entries({
    registry: options.registry,
    proto: options.proto,
    sends: options.sends,
    calls: options.calls,
    "from-typescript": options.fromTypescript ?? best("typescript"),
    "from-rust": options.fromRust ?? best("rust"),
  }).flatMap(([flag, values]) =>
    [values ?? []].flat().map((value) => `--${flag} ${quoted(value)}`),
  );
  return [
    "These files seem to hold words that your agents already announce:",
    ...offers.map(({ file, words }) => `  ${file}: ${listed(words, "and", 5)}`),
    "Import them before you commit a lock, since a word can be provisional only until then:",
    "",
    `  rm ${quoted(file)} && npx capword init ${flags.join(" ")}`,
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
  released,
  branch,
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
