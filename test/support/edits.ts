const OTHERS = [
  undefined,
  null,
  "x",
  "",
  " ",
  "TODO",
  "yes",
  "any",
  "9 lives",
  1,
  64,
  -1,
  1.5,
  2 ** 53,
  true,
  false,
  [],
  ["x"],
  [1, 2, 3],
  {},
];

/** Makes each small edit in place, and undoes it. Members of one shape are edited only once. */
export function* edits(value, path = "", seen = new Set()) {
  if (typeof value !== "object" || value === null) return;
  const more = Array.isArray(value) ? [value.length] : ["other", "9 lives", "constructor"];
  for (const key of [...Object.keys(value), ...more]) {
    const [was, length] = [Object.hasOwn(value, key) ? value[key] : undefined, value.length];
    const place = `${path}.${Array.isArray(value) ? "*" : `${value.kind ?? ""}:${key}`}`;
    for (const other of seen.has(place) ? [] : OTHERS) {
      if (other !== undefined) value[key] = other;
      else if (Array.isArray(value)) continue;
      else delete value[key];
      yield `${place} = ${JSON.stringify(other)}`;
    }
    seen.add(place);
    if (was !== undefined) value[key] = was;
    else if (Array.isArray(value)) value.length = length;
    else delete value[key];
    yield* edits(was, place, seen);
  }
}
