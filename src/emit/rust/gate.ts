// The Rust gate: the project's own code, the API, and the parts of the reader that they call.
import template from "../../../templates/gate.rs.hbs";
import { calledParts, type ReaderSyntax, withSections } from "../gate/parts.js";
import type { Program } from "../gate/program.js";
import { printProtocol } from "./print.js";
import api from "./reader/api.rs?raw";
import caveats from "./reader/caveats.rs?raw";
import findings from "./reader/findings.rs?raw";
import reader from "./reader/reader.rs?raw";
import rows from "./reader/rows.rs?raw";
import value from "./reader/value.rs?raw";

const LAYOUT: ReaderSyntax = {
  item: /^(?:const fn|const|fn|struct|enum|type|impl(?:<'a>)?) (\w+)/,
  container: /^impl/,
  member: /^ {4}fn (\w+)/,
  lead: /^\s*($|\/\/|#\[)/,
};

function inModule(code: string): string {
  return code.trim().replace(/^(?=.)/gm, "    ");
}

/** `hasReverse` says that the registry has that key, with or without words under it. */
export function rustGate(header: string, program: Program, hasReverse: boolean): string {
  const protocol = printProtocol(program, hasReverse);
  const [ownApi = "", ...sources] = [api, findings, caveats, value, reader, rows].map((source) =>
    withSections(source, program),
  );
  const called = calledParts(`${protocol}\n${ownApi}`, sources, LAYOUT);
  return template({
    header,
    protocol: inModule(protocol),
    api: inModule(ownApi),
    reader: inModule(called),
  });
}
