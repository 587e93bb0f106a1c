import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { relativePath } from "../../base/paths.js";
import { suggestion } from "../../base/phrases.js";
import { failOn, InputError, type Problem } from "../../base/problems.js";
import { errorCode, systemCause } from "../../base/system-errors.js";
import { createRoster, FUTURE, type Roster, UNDATED } from "../fleet/roster.js";
import { shown } from "../fleet/versions.js";
import { readCsv } from "./csv.js";
import { type DateOrder, isFuture, parseSeen } from "./dates.js";
import { readJson } from "./json.js";
import { type Columns, locateColumn, RecordError, type Sink } from "./record.js";
import type { NumberReader } from "./stored-number.js";
import { peek, textOf } from "./stream.js";
import { isNull, parseWords, wordsIn } from "./words.js";

export interface ReadOptions {
  columns?: Columns;
  /** The order of a date such as 01/02/2026. Without it, such a date is an error. */
  dates?: DateOrder;
  /** Any column of the exports, for each value of which a share is wanted. */
  by?: string;
  /** What `-` reads. */
  stdin?: AsyncIterable<Uint8Array>;
  /** Called now and then with the number of records read. */
  onProgress?(records: number): void;
}

const MAX_PROBLEMS = 20;
const MAX_VARIETY = 50_000;

export function exportName(path: string, cwd: string): string {
  return path === "-" ? "(standard input)" : relativePath(cwd, resolve(cwd, path));
}

/** Reads every export into one roster. An export with no record, or a broken one, is an error. */
export async function readExports(
  paths: string[],
  cwd: string,
  options: ReadOptions,
  now = Date.now(),
  readNumber?: NumberReader,
): Promise<Roster> {
  const { by } = options;
  const roster = createRoster();
  const problems: Problem[] = [];
  let records = 0;
  for (const path of paths) {
    const file = exportName(path, cwd);
    const before = records + problems.length;
    /** The names that the export has, until one is found to be the column of `by`. */
    let otherNames = by === undefined ? undefined : new Set<string>();
    const sink: Sink = {
      locateGroup(names, at) {
        const index = by === undefined ? -1 : locateColumn(by, names, at);
        if (index >= 0) otherNames = undefined;
        for (const name of names) if (otherNames && otherNames.size < 1000) otherNames.add(name);
        return index;
      },
      broken(line, message) {
        if (problems.push({ file, line, message }) >= MAX_PROBLEMS) failOn(problems);
      },
      record(id, version, words, seen, cell, line) {
        try {
          const name = nameOf("id", id);
          if (isNull(name)) throw new RecordError("This record's id is empty.");
          if (isMangled(name))
            throw new RecordError(
              `The id ${name} has lost characters, so agents could be taken for one. Export ids as text, in UTF-8.`,
            );
          let time = UNDATED;
          if (!isNull(seen)) {
            time = parseSeen(seen, options.dates);
            if (time > now && isFuture(time, seen, now)) {
              roster.noteFuture({ id: name, seen: String(seen), file, line });
              time = FUTURE;
            }
          }
          const group = by === undefined ? undefined : groupOf(by, cell);
          roster.add(
            name,
            nameOf("version", version),
            readNumber ? wordsIn(words, readNumber) : parseWords(words),
            time,
            group,
            file,
            line,
          );
        } catch (error) {
          if (!(error instanceof RecordError)) throw error;
          sink.broken(line, error.message);
        }
        if (roster.variety() > MAX_VARIETY) {
          failOn([
            {
              file,
              line,
              message:
                "There are over 50,000 different announcements. Is the right column read as the version?",
            },
          ]);
        }
        if (++records % 20_000 === 0) options.onProgress?.(records);
      },
    };
    try {
      const source =
        path === "-" && options.stdin ? options.stdin : createReadStream(resolve(cwd, path));
      await readOne(textOf(source, file), options.columns ?? {}, sink);
    } catch (error) {
      if (error instanceof InputError || errorCode(error) === undefined) throw error;
      const cause = errorCode(error)?.startsWith("Z_")
        ? "its gzip data is damaged or cut short"
        : systemCause(error);
      problems.push({ file, message: `Cannot read this export: ${cause}.` });
    }
    if (records + problems.length === before)
      problems.push({
        file,
        message: "This export has no records, so it says nothing about the fleet.",
      });
    else if (otherNames?.size) {
      const hint = suggestion(by ?? "", [...otherNames].filter(Boolean).map(shown));
      problems.push({ file, message: `--by ${by}: this export has no such column.${hint}` });
    }
  }
  failOn(problems);
  return roster;
}

/** Bytes that were not UTF-8, or a long number as a spreadsheet rounds it. */
function isMangled(id: string): boolean {
  return id.includes("\ufffd") || (id.at(-3) === "+" && /^\d[.,]\d+E\+\d\d$/.test(id));
}

function nameOf(key: string, value: unknown): string {
  if (typeof value === "string") return value.trim();
  if (value === null) return "";
  // JSON.parse has already rounded a larger number, which could make two agents one.
  if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw new RecordError(`"${key}" must be text. Put it in quotes.`);
}

/** A cell of the column of `--by`, as text. An empty one is "". */
function groupOf(column: string, cell: unknown): string {
  if (cell === undefined) return "";
  if (typeof cell === "boolean") return String(cell);
  if (Array.isArray(cell)) return cell.map((item) => nameOf(column, item)).join(", ");
  const value = nameOf(column, cell);
  if (isMangled(value)) {
    throw new RecordError(
      `The ${column} ${shown(value)} has lost characters, so several could be taken for one. Export it as text, in UTF-8.`,
    );
  }
  // Spellings that look the same would otherwise split a tenant in two.
  return isNull(value) ? "" : value.normalize().replace(/\p{Zs}/gu, " ");
}

async function readOne(text: AsyncIterable<string>, columns: Columns, sink: Sink): Promise<void> {
  const [read, chunks] = await peek(
    text,
    (pieces) => pieces.reduce((length, piece) => length + piece.length, 0) > 1 << 16,
  );
  const start = read.join("");
  const first = start.trimStart().split("\n", 1)[0]?.trim() ?? "";
  if (first === "" && start.length <= 1 << 16) return;
  if (start.startsWith("PK\u0003\u0004"))
    return sink.broken(1, "This is a workbook or a zip file. Save it as CSV.");
  // Below a title or a comment, JSON Lines still get JSON's own errors.
  if (/^(?:[^\n,;\t]*\n){1,5}\{".*\}$/m.exec(start)?.index === 0 && !/^[{[]/.test(first))
    await readJson(chunks, true, columns, sink);
  else if (first === "" || first.startsWith("{") || /^\[\s*($|[{\]"\d[])/.test(first))
    await readJson(chunks, /^\{.*\}$/.test(first), columns, sink);
  else await readCsv(start, chunks, columns, sink);
}
