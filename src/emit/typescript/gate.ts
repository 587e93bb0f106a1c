// What the gate's template is given: the runtime's own source, and the tables as text.
import api from "../../gate/runtime/api.ts?raw";
import decide from "../../gate/runtime/decide.ts?raw";
import explain from "../../gate/runtime/explain.ts?raw";
import link from "../../gate/runtime/link.ts?raw";
import lookup from "../../gate/runtime/lookup.ts?raw";
import peer from "../../gate/runtime/peer.ts?raw";
import tableTypes from "../../gate/runtime/tables.ts?raw";
import walk from "../../gate/runtime/walk.ts?raw";
import wire from "../../gate/runtime/wire.ts?raw";
import { buildTables } from "../../gate/tables.js";
import type { Project } from "../../model/project.js";
import { header } from "../constants.js";

export interface GateView {
  header: string;
  words: string[];
  api: string;
  runtime: string;
  tables: { name: string; rows: string[] }[];
}

function withoutImports(source: string): string {
  return source
    .replaceAll("\r\n", "\n")
    .replace(/^import [^;]+;\n/gm, "")
    .trim();
}

/** A row as a TypeScript literal, in ASCII so that no editor or bundler changes it. */
function literal(row: unknown): string {
  return JSON.stringify(row).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function gateView(project: Project): GateView {
  const tables = buildTables(project.contract);
  const internals = [tableTypes, lookup, wire, link, decide, walk, explain, peer];
  return {
    header: header(project),
    words: tables.words.map(([name]) => name),
    // In the one file, the API's types know the registry's words.
    api: withoutImports(api).replaceAll("W extends string = string", "W extends string = Word"),
    runtime: internals
      .map(withoutImports)
      .join("\n\n")
      .replace(/^export /gm, ""),
    tables: Object.entries(tables).map(([name, rows]) => ({ name, rows: rows.map(literal) })),
  };
}
