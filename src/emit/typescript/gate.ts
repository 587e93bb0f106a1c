// What the gate's template is given: the project's own code, and the parts of the reader that it calls.
import type { Project } from "../../contract/project.js";
import { lower } from "../gate/lower.js";
import { calledParts, type ReaderSyntax, withSections } from "../gate/parts.js";
import { header } from "../mark.js";
import { printProtocol } from "./print.js";
import api from "./reader/api.ts?raw";
import caveats from "./reader/caveats.ts?raw";
import findings from "./reader/findings.ts?raw";
import reader from "./reader/reader.ts?raw";
import rows from "./reader/rows.ts?raw";
import value from "./reader/value.ts?raw";

export interface GateView {
  header: string;
  protocol: string;
  api: string;
  reader: string;
}

const LAYOUT: ReaderSyntax = {
  item: /^(?:const|function|class|interface|type) (\w+)/,
  container: /^class /,
  member: /^ {2}(?:readonly )?(\w+)(?:\(|:| =)/,
  lead: /^\s*($|\/\*\*|\*|\/\/)/,
  foreign: /(?<=\b(?:WORDS|refusal))\.\w+/g,
};

function withoutImports(source: string): string {
  return source
    .replaceAll("\r\n", "\n")
    .replace(/^import [^;]+;\n/gm, "")
    .trim();
}

/** Prettier would lay out a declaration with a long line in its own way, and the gate would be stale. */
function keptFromPrettier(code: string): string {
  const declaration = /^(?<!prettier-ignore\n)(?:export )?[a-z].*(?:\n(?:\n* |[)}\]]).*)*/gm;
  return code.replace(declaration, (text) => {
    if (!/.{81}/.test(text)) return text;
    return text.includes("\n") ? `// prettier-ignore\n${text}` : `${text} // prettier-ignore`;
  });
}

export function gateView(project: Project): GateView {
  const program = lower(project.contract);
  const ownApi = withSections(withoutImports(api), program);
  const own = {
    protocol: printProtocol(program),
    api: program.oldest ? ownApi : ownApi.replace(' | "outdated"', ""),
  };
  const sources = [findings, caveats, value, rows, reader].map((source) =>
    withoutImports(source).replace(/^export /gm, ""),
  );
  return {
    header: header(project),
    protocol: keptFromPrettier(own.protocol),
    api: keptFromPrettier(own.api),
    reader: keptFromPrettier(
      calledParts(`${own.protocol}\n${own.api}\n.constructor`, sources, LAYOUT),
    ),
  };
}
