import { type Read, type Reader, TWICE } from "./reader.js";

/** A field of a message that no word touches. */
export interface RowField {
  /** That of an element, or of a map's value. */
  wire: number;
  /** Needed where it is a map or an enum. */
  name?: string;
  isList?: true;
  /** The wire type of a map's keys. */
  key?: number;
  /** A message may set only one of the fields that share this bit, once. */
  once?: number;
  /** An enum's numbers, as the two ends of each run. */
  values?: ArrayLike<number | undefined>;
  read?: Read;
}

/** `fields` is called at first use, since rows refer to each other. */
export function row(type: string, fields: () => Partial<Record<number, RowField>>): Read {
  let byNumber: Partial<Record<number, RowField>> | undefined;
  return (r) => {
    byNumber ??= fields();
    r.type = type;
    let seen = 0;
    while (r.next()) {
      const field = byNumber[r.field];
      if (!field) {
        r.unknownField();
        continue;
      }
      const { wire, name = "", key, once = 0 } = field;
      if (seen & once) r.fail(TWICE);
      seen |= once;
      if (field.isList) {
        r.list(wire);
        while (r.item(wire)) inspect(r, field);
        continue;
      }
      if (key === undefined) r.read(wire);
      else r.entry(name, key, wire);
      inspect(r, field);
    }
  };
}

export function inspect(r: Reader, field: RowField): void {
  const { name = "", values, read } = field;
  if (read) r.enter(read);
  if (!values) return;
  for (let at = 0; at < values.length; at += 2) {
    if (!r.value.isOutside(values[at] ?? 0, values[at + 1] ?? 0)) return;
  }
  r.unknownValue(name);
}
