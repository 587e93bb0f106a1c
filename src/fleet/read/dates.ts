// Date.parse guesses at what it does not know, so only the forms here are read.
import { RecordError } from "./record.js";

export type DateOrder = "dmy" | "mdy";

const COMMON = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3}\d*)?(?:Z|\+00)$/;
const TIME =
  /(?:^|[T\s,]+)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([AP]M)?\s*(?:Z|UTC|GMT)?\s*(?:([+-])(\d\d?):?(\d\d)?)?(?:\s*UTC)?$/i;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/** Milliseconds since 1970. A time without a zone is UTC. */
export function parseSeen(value: unknown, order?: DateOrder): number {
  if (typeof value === "string" && COMMON.test(value)) {
    const time = fromCommon(value);
    if (!Number.isNaN(time)) return time;
  }
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  const time =
    text.length > 64
      ? Number.NaN
      : /^\d+(\.\d+)?$/.test(text)
        ? fromEpoch(Number(text))
        : fromText(text, order);
  if (!Number.isNaN(time)) return time;
  throw new RecordError(
    `${JSON.stringify(value).slice(0, 60)} is not a time. Write it as 2026-01-31T09:30:00Z, or as seconds since 1970.`,
  );
}

const midnights = new Map<number, number>();

function twoDigits(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

/** The form that nearly every record has, read by position. */
function fromCommon(text: string): number {
  const date =
    ((twoDigits(text, 0) * 100 + twoDigits(text, 2)) * 100 + twoDigits(text, 5)) * 100 +
    twoDigits(text, 8);
  let midnight = midnights.get(date);
  if (midnight === undefined) {
    midnight = fromText(text.slice(0, 10));
    midnights.set(date, midnight);
  }
  const seconds = (twoDigits(text, 11) * 60 + twoDigits(text, 14)) * 60 + twoDigits(text, 17);
  const milliseconds = text[19] === "." ? twoDigits(text, 20) * 10 + text.charCodeAt(22) - 48 : 0;
  return midnight + seconds * 1000 + milliseconds;
}

/** The unit is the one that puts it between 1973 and 5138. */
function fromEpoch(number: number): number {
  const scale = [1e3, 1, 1e-3, 1e-6].find((each) => number * each >= 1e11 && number * each < 1e14);
  return scale === undefined ? Number.NaN : number * scale;
}

function fromText(text: string, order?: DateOrder): number {
  const clock = TIME.exec(text);
  const [year, month, day] = calendarDate(text.slice(0, clock?.index), order) ?? [];
  if (year === undefined || month === undefined || day === undefined) return Number.NaN;
  const [
    ,
    hours = "0",
    minutes = "0",
    seconds = "0",
    fraction = "0",
    half,
    sign,
    zoneHours = "0",
    zoneMinutes = "0",
  ] = clock ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const midnight = new Date(Date.UTC(year, month - 1, day));
  const isReal =
    midnight.getUTCMonth() === month - 1 &&
    Number(hours) < (half ? 13 : 24) &&
    Number(minutes) < 60 &&
    Number(seconds) < 61;
  const zone = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return isReal
    ? midnight.getTime() +
        ((hour * 60 + Number(minutes) - zone) * 60 + Number(seconds)) * 1000 +
        Number(fraction.padEnd(3, "0").slice(0, 3))
    : Number.NaN;
}

function calendarDate(text: string, order?: DateOrder): number[] | undefined {
  const yearFirst = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text);
  if (yearFirst) return yearFirst.slice(1).map(Number);
  const named =
    /^(?:[a-z]{3,9},? )??(?:(\d\d?)[ -]([a-z]{3,9})|([a-z]{3,9})\.? (\d\d?)),?[ -](\d{4})$/i.exec(
      text,
    );
  if (named) {
    const month = MONTHS.indexOf((named[2] ?? named[3] ?? "").slice(0, 3).toLowerCase()) + 1;
    return [Number(named[5]), month, Number(named[1] ?? named[4])];
  }
  const [first, second, year] =
    /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (first === undefined || second === undefined || year === undefined) return undefined;
  if (!order && first !== second && first <= 12 && second <= 12) {
    throw new RecordError(
      `The date ${text} is ambiguous. Say which comes first with --dates dmy or --dates mdy, or export it as ${year}-MM-DD.`,
    );
  }
  return (order ? order === "dmy" : first > 12) ? [year, second, first] : [year, first, second];
}
