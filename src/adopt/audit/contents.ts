// Carries `protocol.embedded` and `protocol.bits` back to the types of an old release.

import { groupBy } from "../../base/collections.js";
import { ANY, type Field, integerRange, lastName, type Types } from "../../contract/types.js";

function namesIn({ embedded, bits, holds = [] }: Field): string[] {
  return [embedded ?? [], bits ?? [], holds].flat();
}

/** The messages and enums that the registry says fields hold. No import need lead to their files. */
export function declaredContents({ messages }: Types): string[] {
  return [
    ...new Set(
      [...messages.values()].flatMap(({ fields }) => [...fields.values()].flatMap(namesIn)),
    ),
  ];
}

/** Marks the fields of `release`. An `Any` holds only those of its types that the release had. */
export function declareLikeToday(today: Types, release: Types): void {
  const [messageLike, enumLike] = [namesakeIn(release.messages), namesakeIn(release.enums)];
  for (const { name, fields } of today.messages.values()) {
    for (const { number, embedded, bits, holds } of fields.values()) {
      if (!(embedded ?? bits ?? holds)) continue;
      const field = release.messages.get(messageLike(name) ?? "")?.fields.get(number);
      if (!field) continue;
      if (embedded && field.type === "bytes") field.embedded = messageLike(embedded);
      if (bits && integerRange(field)) field.bits = enumLike(bits);
      if (holds && field.type === ANY)
        field.holds = [...new Set(holds.flatMap((each) => messageLike(each) ?? []))].sort();
    }
  }
}

/** Finds the type whose name ends most like a given one, since a package may have been renamed. */
function namesakeIn(types: Map<string, unknown>): (name: string) => string | undefined {
  const byLastName = groupBy([...types.keys()], lastName);
  return (name) => {
    if (types.has(name)) return name;
    const parts = name.split(".").reverse();
    const shared = (other: string): number =>
      `.${other}`
        .split(".")
        .reverse()
        .findIndex((part, index) => part !== parts[index]);
    return byLastName.get(lastName(name))?.toSorted((a, b) => shared(b) - shared(a))[0];
  };
}
