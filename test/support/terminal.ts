import { BIN } from "./folder.js";
import { hasProgram } from "./needs.js";

/** util-linux's `script` gives a program a real terminal. */
export const hasTerminal = () => hasProgram("script", "--version");

export function onTerminal(project, args, answers) {
  const command = [process.execPath, BIN, ...args].map((arg) => `'${arg}'`).join(" ");
  return project.run("script", ["-qec", command, "/dev/null"], {
    env: { TERM: "xterm" },
    input: answers.map((answer) => `${answer}\n`).join(""),
    timeout: 60_000,
  });
}
