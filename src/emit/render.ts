import goTemplate from "../../templates/constants.go.hbs";
import rustTemplate from "../../templates/constants.rs.hbs";
import typescriptTemplate from "../../templates/constants.ts.hbs";
import gateTemplate from "../../templates/gate.ts.hbs";
import referenceTemplate from "../../templates/reference.md.hbs";
import { known } from "../base/collections.js";
import type { Language } from "../contract/contract.js";
import { formatLock } from "../contract/lock/writer.js";
import type { Output, OutputFile, Project } from "../contract/project.js";
import { aliasViews } from "./aliases.js";
import { constantsView } from "./constants.js";
import { renderCustom } from "./custom.js";
import { lower } from "./gate/lower.js";
import { goGate } from "./go/gate.js";
import { goHeader } from "./go/syntax.js";
import { headerComment } from "./header.js";
import { header } from "./mark.js";
import { referenceView } from "./markdown/reference.js";
import { rustGate } from "./rust/gate.js";
import { gateView } from "./typescript/gate.js";

function withAliases(project: Project, language: Language): object {
  const aliases = aliasViews(project.contract, language);
  return { ...constantsView(project, language), header: header(project), aliases };
}

const RENDERERS = new Map<string, (project: Project, output: Output) => string>([
  ["typescript", (project) => typescriptTemplate(withAliases(project, "typescript"))],
  ["rust", (project) => rustTemplate(withAliases(project, "rust"))],
  [
    "go",
    (project, output) =>
      goTemplate({
        ...constantsView(project, "go"),
        header: goHeader(project),
        package: output.package,
      }),
  ],
  ["gate", (project) => gateTemplate(gateView(project))],
  [
    "rust-gate",
    (project) => rustGate(header(project), lower(project.contract), !!project.contract.reverse),
  ],
  [
    "go-gate",
    (project, output) => goGate(goHeader(project), `${output.package}`, project.contract),
  ],
  ["markdown", (project) => referenceTemplate(referenceView(project))],
]);

/** The outputs and then the lock, in memory. `only` limits the outputs by name. */
export function render(project: Project, only?: string[]): OutputFile[] {
  const outputs = project.outputs
    .filter(({ name }) => only?.includes(name) ?? true)
    .map((output) => ({
      name: output.name,
      path: output.path,
      text: output.template
        ? renderCustom(project, output, output.template)
        : headerComment(output) + known(RENDERERS, output.name)(project, output),
    }));
  return [
    ...outputs,
    { name: "lock", path: project.paths.lock, text: formatLock(project.contract) },
  ];
}
