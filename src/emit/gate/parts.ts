// Gives a gate only the parts of its language's reader that it calls, and those that they call.
//
// A reader is ordinary source, laid out by its language's formatter. A *part* starts at a line that
// declares a name, with the comments above it, and runs to the next such part.

import type { Program } from "./program.js";

export interface ReaderSyntax {
  /** A line that declares something at the top level. Its first group that matches is the name. */
  item: RegExp;
  /** A line that declares a method at the top level, outside its type. */
  method?: RegExp;
  /** An item's line, where what it declares has members that can be left out one by one. */
  container: RegExp;
  /** A line that declares a member. */
  member: RegExp;
  /** A line that belongs to the declaration below it: a blank, a comment or an attribute. */
  lead: RegExp;
  /** A use of something else's member, which may have the name of one of the reader's. */
  foreign?: RegExp;
}

interface Part {
  /** A member's starts with a dot, as its uses do. One with no name is always kept. */
  name?: string;
  head: string[];
  members: Part[];
  tail: string[];
}

function split(
  lines: string[],
  nameIn: (line: string) => string | undefined,
  { lead }: ReaderSyntax,
): [string | undefined, string[]][] {
  const parts: [string | undefined, string[]][] = [[undefined, []]];
  for (const line of lines) {
    const name = nameIn(line);
    const [, current = []] = parts.at(-1) ?? [];
    if (name === undefined) current.push(line);
    else
      parts.push([
        name,
        [...current.splice(current.findLastIndex((each) => !lead.test(each)) + 1), line],
      ]);
  }
  return parts;
}

function declared(line: string, declaration: RegExp | undefined, prefix = ""): string | undefined {
  const name = declaration?.exec(line)?.slice(1).find(Boolean);
  return name && prefix + name;
}

function partsOf(source: string, layout: ReaderSyntax): Part[] {
  const item = (line: string) => declared(line, layout.item) ?? declared(line, layout.method, ".");
  const member = (line: string) => declared(line, layout.member, ".");
  return split(source.split("\n"), item, layout).map(([name, lines]) => {
    const opens = lines.findIndex((line) => layout.container.test(line)) + 1;
    if (opens === 0) return { name, head: lines, members: [], tail: [] };
    const members = split(lines.slice(opens, -1), member, layout).map(([name, head]) => ({
      name,
      head,
      members: [],
      tail: [],
    }));
    return { name, head: lines.slice(0, opens), members, tail: lines.slice(-1) };
  });
}

/** Comments and quoted texts name nothing. What a template puts into its text does. */
const NOT_CODE = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'(?=[,):;])/g;

export function onlyCode(source: string): string {
  return source.replace(NOT_CODE, " ");
}

/** Each name in the code, and again with its dot where it is a member's. */
function namesIn(code: string, { foreign = /^$/ }: ReaderSyntax): string[] {
  const names =
    onlyCode(code)
      .replace(foreign, "")
      .replaceAll("::", ".")
      .match(/\.?\w+/g) ?? [];
  return names.flatMap((name) => (name.startsWith(".") ? [name, name.slice(1)] : name));
}

/** The sources, without what `code` does not lead to. */
export function calledParts(code: string, sources: string[], layout: ReaderSyntax): string {
  const named = new Set(namesIn(code, layout));
  const kept = new Set<Part>();
  const visit = (part: Part): void => {
    if (part.name !== undefined && !named.has(part.name)) return;
    if (!kept.has(part)) for (const name of namesIn(part.head.join("\n"), layout)) named.add(name);
    kept.add(part);
    part.members.forEach(visit);
  };
  const files = sources.map((source) => partsOf(source.trim(), layout));
  for (let count = -1; count < kept.size; ) {
    count = kept.size;
    files.flat().forEach(visit);
  }
  const print = (parts: Part[]): string =>
    parts
      .filter((part) => kept.has(part))
      .flatMap(({ head, members, tail }) => [
        ...head,
        ...(tail.length > 0 ? [print(members)] : []),
        ...tail,
      ])
      .join("\n")
      .replace(/^\n+/, "");
  return files.map(print).filter(Boolean).join("\n\n");
}

/**
 * Only a gate whose registry has that key gets the lines between `// #if oldest` and `// #end`.
 * `caveats` stands for `broken` or `conditional`.
 */
export function withSections(source: string, { oldest, hasAnnounced, words }: Program): string {
  const has = {
    oldest: oldest !== undefined,
    announced: hasAnnounced,
    caveats: words.some(({ broken, conditional }) => broken.length > 0 || conditional),
  };
  const section = /^[ \t]*\/\/ #if (oldest|announced|caveats)\n([\s\S]*?)^[ \t]*\/\/ #end\n/gm;
  return source
    .replaceAll("\r\n", "\n")
    .replace(section, (_, key: keyof typeof has, lines) => (has[key] ? lines : ""));
}
