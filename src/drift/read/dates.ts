// The time in a record. Date.parse guesses at what it does not know, so it gets only ISO 8601.
import { DateTime } from "luxon";
import { ensure } from "../../base/collections.js";
import { RecordError } from "./record.js";

export type DateOrder = "dmy" | "mdy";

const ISO_UTC = /^\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d(?:\.\d+)?Z$/;
const CLOCK =
  /(?:^|[T\s,]+)(\d{1,2}):([0-5]\d)(?::([0-5]\d|60)(?:[.,](\d+))?)?\s*([AP]M)?\s*(?:Z|UTC|GMT)?\s*(?:([+-])(\d\d?):?(\d\d)?)?(?:\s*UTC)?$/i;

/** Luxon's formats for a day, once its parts have one space between them. */
const DAYS = ["yyyy M d", "d MMM yyyy", "MMM d yyyy", "EEE d MMM yyyy", "EEE MMM d yyyy"];
const ORDERED_DAYS = { dmy: "d M yyyy", mdy: "M d yyyy" };

const MINUTE = 60_000;
const HAS_ZONE = /^[\d.]+$|(?:Z|UTC|GMT|:\d\d(?:[.,]\d+)?\s*(?:[AP]M)?\s*(?:UTC|GMT)?[+-][\d:]+)$/i;

/**
 * Whether no clock could have given this time yet. Clocks differ by minutes, and a time without a
 * zone may be local, which is up to 14 hours ahead of UTC.
 */
export function isFuture(time: number, written: unknown, now: number): boolean {
  const ahead = time - now - 5 * MINUTE;
  return ahead > 0 && (ahead > 14 * 60 * MINUTE || HAS_ZONE.test(String(written).trim()));
}

/** Milliseconds since 1970, or infinite as in PostgreSQL. A time without a zone is UTC. */
export function parseSeen(value: unknown, order?: DateOrder): number {
  if (typeof value !== "string" && typeof value !== "number")
    throw new RecordError('"seen" must be text or a number.');
  const text = String(value).trim();
  const time = text.length > 64 ? Number.NaN : timeOf(text, order);
  if (!Number.isNaN(time)) return time;
  throw new RecordError(
    `${JSON.stringify(value).slice(0, 60)} is not a time. Write it as 2026-01-31T09:30:00Z, or as seconds since 1970.`,
  );
}

function timeOf(text: string, order?: DateOrder): number {
  if (ISO_UTC.test(text)) {
    // Date.parse takes 30 February for a day in March.
    const isReal = text.slice(8, 10) <= "28" || !Number.isNaN(midnightOf(text.slice(0, 10)));
    return isReal ? Date.parse(text) : Number.NaN;
  }
  if (/^\d+(\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  if (/^[+-]?infinity$/i.test(text)) return Number(text.replace(/infinity/i, "Infinity"));
  const clock = CLOCK.exec(text);
  return midnightOf(text.slice(0, clock?.index), order) + (clock ? sinceMidnight(clock) : 0);
}

/** The unit is the one that puts it between 1973 and 5138. */
function fromEpoch(number: number): number {
  const scale = [1e3, 1, 1e-3, 1e-6].find((each) => number * each >= 1e11 && number * each < 1e14);
  return scale === undefined ? Number.NaN : number * scale;
}

const midnights = new Map<string, number>();

function midnightOf(day: string, order?: DateOrder): number {
  return ensure(midnights, `${order} ${day}`, () => {
    const parts = day.replace(/([a-z]{3})[a-z]+/gi, "$1").replace(/[-/.,\s]+/g, " ");
    const formats = [...DAYS, ...(order ? [ORDERED_DAYS[order]] : Object.values(ORDERED_DAYS))];
    const readings = formats
      .map((format) => DateTime.fromFormat(parts, format, { zone: "utc", locale: "en-US" }))
      .filter(({ isValid }) => isValid);
    if (new Set(readings.map(Number)).size > 1) {
      throw new RecordError(
        `The date ${day} is ambiguous. Say which comes first with --dates dmy or --dates mdy, or export it as ${readings[0]?.year}-MM-DD.`,
      );
    }
    return Number(readings[0]);
  });
}

/**
 * Luxon takes over 10 s to read a million times, which is twice what all of `drift` may take. So it
 * reads each day once, and this reads the time of day, which differs in every record.
 */
function sinceMidnight(clock: RegExpExecArray): number {
  const [, hours, minutes, seconds = 0, fraction = 0, half, sign, zoneHours = 0, zoneMinutes = 0] =
    clock;
  if (Number(hours) > (half ? 12 : 23)) return Number.NaN;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const zone = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const milliseconds = Number(`${fraction}00`.slice(0, 3));
  return ((hour * 60 + Number(minutes) - zone) * 60 + Number(seconds)) * 1000 + milliseconds;
}
