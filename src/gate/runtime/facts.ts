/** One line of the data, with the lines that are indented under it. */
export interface Fact {
  key: string;
  terms: string[];
  under: Fact[];
}

export function readFacts(data: string): Fact[] {
  const top: Fact[] = [];
  const levels = [top];
  for (const line of data.split("\n")) {
    const text = line.trimStart();
    if (text === "") continue;
    const level = (line.length - text.length) / 2;
    let terms = text.split(" ");
    if (text.includes("%")) terms = terms.map(decodeURIComponent);
    const fact: Fact = { key: terms.shift() ?? "", terms, under: [] };
    found(levels[level]).push(fact);
    levels[level + 1] = fact.under;
  }
  return top;
}

export function withKey(facts: Fact[], ...keys: string[]): Fact[] {
  return facts.filter(({ key }) => keys.includes(key));
}

/** What a line refers to, which capword always writes too. */
export function found<T>(item: T | undefined): T {
  if (item === undefined) throw new RangeError("The gate's data is damaged.");
  return item;
}

/** Splits `pkg.Type.member` at its last dot. */
export function ownerAndMember(name: string): [string, string] {
  const dot = name.lastIndexOf(".");
  return [name.slice(0, dot), name.slice(dot + 1)];
}
