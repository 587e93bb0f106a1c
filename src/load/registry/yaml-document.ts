// The command line has this file, and so the yaml library's parser, as a bundle of its own.
import { type Document, LineCounter, parse, parseDocument } from "yaml";

export function readData(text: string): unknown {
  return parse(text, { logLevel: "error" });
}

export function readDocument(text: string): { document: Document; lineCounter: LineCounter } {
  const lineCounter = new LineCounter();
  // The library's own check for repeated keys takes quadratic time.
  const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  return { document, lineCounter };
}
