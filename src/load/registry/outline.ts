// A glance at a registry that is not ours, and that need not be valid.
import { readFileSync } from "node:fs";
import { parseDocument } from "yaml";

export interface Outline {
  hasProtocol: boolean;
  hasWord(name: string): boolean;
}

export function readOutline(path: string): Outline {
  const document = parseDocument(readFileSync(path, "utf8"), { uniqueKeys: false });
  return {
    hasProtocol: document.has("protocol"),
    hasWord: (name) => document.hasIn(["words", name]),
  };
}
