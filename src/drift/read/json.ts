// JSON Lines, a JSON array, or objects one after another, without holding the file in memory.
import {
  type Columns,
  describeMissing,
  type Key,
  locateKeys,
  missingKeys,
  type Sink,
} from "./record.js";
import { MAX_RECORD } from "./stream.js";

type Take = (text: string, line: number) => void;

const TOO_LONG = "This record is over the limit of 1 MB. Each agent must be an object of its own.";

export async function readJson(
  chunks: AsyncIterable<string>,
  isLines: boolean,
  columns: Columns,
  sink: Sink,
): Promise<void> {
  let layout: string[] = [];
  let names = { id: "", version: "", words: "", seen: "" };
  let groupKey: string | undefined;
  let complaint: string | undefined =
    `This record ${describeMissing(["id", "version", "words"], columns)}`;
  const take: Take = (text, line) => {
    if (text.length > MAX_RECORD) return sink.broken(line, TOO_LONG);
    let record: Record<string, unknown>;
    try {
      record = JSON.parse(text);
    } catch (error) {
      if (text.trim() !== "")
        sink.broken(
          line,
          `This is not valid JSON: ${error instanceof Error ? error.message : error}.`,
        );
      return;
    }
    if (typeof record !== "object" || record === null || Array.isArray(record))
      return sink.broken(line, "A record must be a JSON object.");
    if (!hasKeys(record, layout)) {
      const keys = Object.keys(record);
      const at = locateKeys(keys, columns);
      const missing = missingKeys(at, columns);
      const wrapper =
        missing.length > 1
          ? keys.find((key) => Array.isArray(record[key]) && typeof record[key][0] === "object")
          : undefined;
      layout = keys;
      groupKey = keys[sink.locateGroup(keys, at)];
      const name = (key: Key): string => keys[at[key]] ?? "\0";
      names = {
        id: name("id"),
        version: name("version"),
        words: name("words"),
        seen: name("seen"),
      };
      complaint =
        missing.length > 0 ? `This record ${describeMissing(missing, columns)}` : undefined;
      if (wrapper !== undefined)
        complaint = `The records are wrapped in "${wrapper}". Export that array alone.`;
      else if (missing.join() === "words")
        complaint += " An agent with no words needs an empty list.";
    }
    if (complaint) return sink.broken(line, complaint);
    const { id, version, words, seen } = names;
    const group = groupKey === undefined ? undefined : record[groupKey];
    sink.record(record[id], record[version], record[words], record[seen], group, line);
  };
  await (isLines ? splitLines : splitObjects)(chunks, take, sink);
}

/** Whether the record has just these keys, in this order, as nearly every record does. */
function hasKeys(record: object, keys: string[]): boolean {
  let count = 0;
  for (const key in record) if (key !== keys[count++]) return false;
  return count === keys.length;
}

async function splitLines(chunks: AsyncIterable<string>, take: Take, sink: Sink): Promise<void> {
  let rest = "";
  let line = 1;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      if (end > start || rest) take(rest + chunk.slice(start, end), line);
      rest = "";
      start = end + 1;
      line++;
    }
    rest += chunk.slice(start);
    if (rest.length > MAX_RECORD) return sink.broken(line, TOO_LONG);
  }
  take(rest, line);
}

/**
 * Finds where each object ends, and leaves what is inside to `JSON.parse`. @streamparser/json took
 * 1.6 times the CPU time on 100,000 records, and it counts no lines, which every error here has.
 */
async function splitObjects(chunks: AsyncIterable<string>, take: Take, sink: Sink): Promise<void> {
  let [rest, line, firstLine, depth] = ["", 1, 1, 0];
  let [inArray, inString, isEscaped] = [false, false, false];
  for await (const chunk of chunks) {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const character = chunk[at];
      if (character === "\n") {
        if (inString)
          return sink.broken(line, "This is not valid JSON: a string does not end on its line.");
        line++;
      } else if (inString) {
        inString = isEscaped || character !== '"';
        isEscaped = !isEscaped && character === "\\";
      } else if (character === "{") {
        if (depth++ === 0) [start, firstLine] = [at, line];
      } else if (depth > 0) {
        inString = character === '"';
        if (character !== "}" || --depth > 0) continue;
        take(rest + chunk.slice(start, at + 1), firstLine);
        rest = "";
      } else if (character === (inArray ? "]" : "[")) inArray = !inArray;
      else if (character !== "," && character !== " " && character !== "\t") {
        return sink.broken(line, `Expected a JSON object for each agent, but found ${character}.`);
      }
    }
    if (depth > 0) rest += chunk.slice(start);
    if (rest.length > MAX_RECORD) return sink.broken(firstLine, TOO_LONG);
  }
  if (depth > 0 || inArray)
    sink.broken(depth > 0 ? firstLine : line, "The JSON ends early. Is the export cut short?");
}
