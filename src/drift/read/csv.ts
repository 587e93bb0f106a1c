import { pipeline } from "node:stream/promises";
import { CsvError, parse } from "csv-parse";
import { counted } from "../../base/phrases.js";
import {
  type Columns,
  describeMissing,
  type Key,
  locateKeys,
  missingKeys,
  type Sink,
} from "./record.js";
import { MAX_RECORD } from "./stream.js";

interface Header {
  line: number;
  delimiter: string;
  names: string[];
  at: Record<Key, number>;
}

/** The line among the first few that looks most like the header. A title may stand above it. */
function findHeader(start: string, columns: Columns): Header {
  const candidates = start.split("\n", 30).flatMap((text, index) =>
    [",", ";", "\t", "|"].map((delimiter): Header => {
      const names = text.split(delimiter).map((name) => name.trim().replace(/^"(.*)"$/, "$1"));
      return { line: index + 1, delimiter, names, at: locateKeys(names, columns) };
    }),
  );
  const lacking = ({ at }: Header): number => missingKeys(at, columns).length;
  return candidates.reduce((best, other) => (lacking(other) < lacking(best) ? other : best));
}

/** `start` is the first part of the text that `chunks` gives whole. */
export async function readCsv(
  start: string,
  chunks: AsyncIterable<string>,
  columns: Columns,
  sink: Sink,
): Promise<void> {
  const { line: headerLine, delimiter, at: guessed } = findHeader(start, columns);
  const missing = missingKeys(guessed, columns);
  if (missing.length > 0)
    return sink.broken(
      headerLine,
      `This is not JSON, and as CSV its header ${describeMissing(missing, columns)}`,
    );

  let header: string[] | undefined;
  let at = guessed;
  let groupAt = -1;
  let needed = 0;
  let lastLine = 0;
  const take = (raw: string[], { lines }: { lines: number }): undefined => {
    const line = lastLine + headerLine;
    lastLine = lines;
    const cells = raw.map((cell) => cell.trim());
    if (!header) {
      // A quoted name may hold the delimiter, so only the parser's split is exact.
      [header, at] = [cells, locateKeys(cells, columns)];
      groupAt = sink.locateGroup(cells, at);
      needed = Math.max(...Object.values(at)) + 1;
      return;
    }
    const filled = cells.findLastIndex(Boolean) + 1;
    const isRule = filled <= 1 && /^(|[-+]+|\(\d+ rows?\))$/.test(cells[0] ?? "");
    if (isRule || (cells[at.id] === header[at.id] && cells[at.version] === header[at.version]))
      return;
    if (cells.length < needed || filled > header.length) {
      const hint = filled > header.length ? ` Put a list of words in quotes.` : "";
      sink.broken(
        line,
        `This row has ${counted(cells.length, "column")}, and the header has ${header.length}.${hint}`,
      );
      return;
    }
    const group = groupAt < 0 ? undefined : cells[groupAt];
    sink.record(cells[at.id], cells[at.version], cells[at.words], cells[at.seen], group, line);
  };

  async function* fromHeader(): AsyncGenerator<string> {
    let skipped = start
      .split("\n", headerLine - 1)
      .reduce((length, text) => length + text.length + 1, 0);
    for await (const chunk of chunks) {
      if (skipped < chunk.length) yield chunk.slice(skipped);
      skipped = Math.max(0, skipped - chunk.length);
    }
  }
  const parser = parse({
    delimiter,
    record_delimiter: "\n",
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== "\t",
    max_record_size: MAX_RECORD,
    on_record: take,
  });
  try {
    await pipeline(fromHeader, parser.resume());
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const isLong = error.code === "CSV_MAX_RECORD_SIZE";
    sink.broken(
      lastLine + headerLine,
      isLong
        ? "This row is over the limit of 1 MB. Is a quote left open?"
        : "A quote in this row is never closed.",
    );
  }
}
