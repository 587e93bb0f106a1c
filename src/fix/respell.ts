// One spelling of the registry, with today's names in place of the lock's. All else in it stays.
import { halvesAt } from "../contract/reach.js";
import { shortName, withSuffix } from "../contract/spelling.js";
import { type Field, lastName } from "../contract/types.js";
import { fieldNow, only, type Renames, valueNow } from "./renames.js";

/** What comes before the name, the name, and the rest: `not count(`, `Job.mounts`, `) > 1`. */
const USE = /^(\s*(?:not\s+)?(?:\w+\s*\(\s*)?)(\.?\w+(?:\.\w+)*)(.*)$/s;

/** The lock's full name for a message or an enum, which may already be written by its new name. */
export function typeNamed(
  { before, types }: Renames,
  written: string,
  kind: "messages" | "enums" = "messages",
): string | undefined {
  const names = [...before[kind].keys()];
  const exact = written.replace(/^\./, "");
  if (before[kind].has(exact)) return exact;
  return (
    only(names.filter((name) => endsIn(name, written))) ??
    only(names.filter((name) => endsIn(types.get(name) ?? "", written)))
  );
}

function endsIn(name: string, written: string): boolean {
  return `.${name}`.endsWith(`.${written.replace(/^\./, "")}`);
}

/** A short name stays short, and any other becomes the full name. */
export function respellType(renames: Renames, written: string, kind?: "enums"): string {
  const is = renames.types.get(typeNamed(renames, written, kind) ?? "");
  if (is === undefined || endsIn(is, written)) return written;
  if (written.includes(".")) return written.startsWith(".") ? `.${is}` : is;
  if (!kind) return shortName(renames.after, is);
  const namesakes = [...renames.after.enums.keys()].filter((name) => endsIn(name, lastName(is)));
  return namesakes.length === 1 ? lastName(is) : is;
}

/** `own` is the message in which a bare name is a field, as in `with` and `when`. */
export function respellUse(renames: Renames, spelling: string, own?: string): string {
  const [, start = "", name, rest = ""] = USE.exec(spelling) ?? [];
  if (name === undefined) return spelling;
  const [prefix, member] = split(name);
  const type = prefix ? typeNamed(renames, prefix) : own;
  const fields = renames.before.messages.get(type ?? "")?.fields.values() ?? [];
  const was = [...fields].find(
    (field) => field.name === member || fieldNow(renames, type ?? "", field)?.name === member,
  );
  if (type === undefined || (!was && (!prefix || typeNamed(renames, name))))
    return start + respellType(renames, name) + rest;
  const owner = prefix && `${respellType(renames, prefix)}.`;
  const is = was && fieldNow(renames, type, was);
  return start + owner + (is ? is.name + respellValue(renames, was, rest) : member + rest);
}

function respellValue(renames: Renames, { bits, type }: Field, rest: string): string {
  return rest.replace(/(?<=^\s*[=&]\s*)\w+/, (name) => valueNow(renames, bits ?? type, name));
}

/** The lock's message that has this use, or else what is sent by the method that it names. */
export function ownerNamed(renames: Renames, spelling: string): string | undefined {
  const { before } = renames;
  const name = USE.exec(spelling)?.[2] ?? "";
  const [prefix, member] = split(name);
  const service = only(withSuffix(before, prefix)) ?? "";
  return (
    halvesAt(before, `${service}/${member}`)?.sent ??
    typeNamed(renames, name) ??
    typeNamed(renames, prefix)
  );
}

function split(name: string): [prefix: string, last: string] {
  const last = lastName(name);
  return [name.slice(0, -last.length - 1), last];
}
