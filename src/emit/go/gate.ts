// The Go gate: the project's own code, the API, and the parts of the reader that they call.
import template from "../../../templates/gate.go.hbs";
import { type Contract, contractsIn } from "../../contract/contract.js";
import { goRootConstants } from "../../contract/go-roots.js";
import { lower } from "../gate/lower.js";
import { calledParts, onlyCode, type ReaderSyntax, withSections } from "../gate/parts.js";
import { printProtocol } from "./print.js";
import api from "./reader/api.go?raw";
import caveats from "./reader/caveats.go?raw";
import findings from "./reader/findings.go?raw";
import reader from "./reader/reader.go?raw";
import rows from "./reader/rows.go?raw";
import value from "./reader/value.go?raw";

const LAYOUT: ReaderSyntax = {
  item: /^(?:const|var|func|type) (\w+)/,
  method: /^func \(.*?\) (\w+)/,
  container: /^type (?:reader|value) struct/,
  member: /^\t(\w+) /,
  lead: /^\s*($|\/\/)/,
};

/** A source's package clause and imports. */
const PREAMBLE = /^package \w+\s+import (?:".*"|\([^)]*\))/;

/** Go refuses an import that is not used, so this keeps those of the sources that the code names. */
function importsOf(code: string, sources: string[]): string[] {
  const paths = sources.flatMap(
    (source) => PREAMBLE.exec(source)?.[0].match(/(?<=")\S+(?=")/g) ?? [],
  );
  const named = new Set(onlyCode(code).match(/(?<![\w.])\w+(?=\.[A-Z])/g));
  return [...new Set(paths)].filter((path) => named.has(path.replace(/.*\//, ""))).sort();
}

/** gofmt aligns the types of adjacent fields, so a field that is left out moves its neighbours'. */
function realigned(code: string): string {
  const adjacentFields = /(?:^\t\w+ .*\n)+/gm;
  return code.replace(/^type \w+ struct \{\n[^}]*/gm, (struct) =>
    struct.replace(adjacentFields, (fields) => {
      const width = Math.max(...(fields.match(/^\t\w+/gm) ?? []).map(({ length }) => length));
      return fields.replace(/^(\t\w+) +/gm, (_, name: string) => `${name.padEnd(width)} `);
    }),
  );
}

export function goGate(header: string, name: string, contract: Contract): string {
  const program = lower(contract);
  const protocol = printProtocol(program, goRootConstants(contractsIn(contract)));
  const files = [api, findings, caveats, value, reader, rows];
  const [fullApi = "", ...sources] = files.map((source) =>
    withSections(source.replace(PREAMBLE, ""), program).trim(),
  );
  const ownApi = program.hasAnnounced ? fullApi : fullApi.replace(", previous ...string", "");
  const called = realigned(calledParts(`${protocol}\n${ownApi}`, sources, LAYOUT));
  const imports = importsOf(`${protocol}\n${ownApi}\n${called}`, files);
  return template({ header, package: name, imports, protocol, api: ownApi, reader: called });
}
