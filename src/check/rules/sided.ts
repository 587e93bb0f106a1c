// The rules are worded for what the platform sends. Under `reverse`, the two sides change places.

/** A sentence in both directions. */
export type Sided = Record<"forward" | "reverse", string>;

export type Sentence = string | Sided;

const OTHER_SIDE: Record<string, string> = {
  agent: "platform",
  Agent: "Platform",
  "an agent": "a platform",
  "An agent": "A platform",
  "an old agent": "an older platform",
  platform: "agent",
  Platform: "Agent",
};

/** Only the rule's own words change sides. What is put into them, such as a user's text, never does. */
export function sided(
  parts: TemplateStringsArray,
  ...values: (Sentence | number | undefined)[]
): Sided {
  const join = (direction: keyof Sided, word: (part: string) => string): string =>
    parts.reduce((text, part, index) => {
      const value = values[index - 1];
      return `${text}${index === 0 ? "" : typeof value === "object" ? value[direction] : value}${word(part)}`;
    }, "");
  const swap = (part: string): string =>
    part.replace(
      /(?<!-)\b(?:[Aa]n agent|an old agent|[Aa]gent|[Pp]latform)(?=s?\b)/g,
      (side) => OTHER_SIDE[side] ?? side,
    );
  return { forward: join("forward", String), reverse: join("reverse", swap) };
}
