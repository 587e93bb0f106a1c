import { InputError } from "./problems.js";

/** Puts a question to a person. It is absent where there is no terminal. */
export type Ask = (question: string) => Promise<string>;

/** Asks until `accepts` the answer. With nobody to ask, it fails with `otherwise`. */
export async function required(
  ask: Ask | undefined,
  question: string,
  otherwise: string,
  accepts: (answer: string) => boolean = Boolean,
): Promise<string> {
  if (!ask) throw new InputError(otherwise);
  for (;;) {
    const answer = (await ask(question)).trim();
    if (accepts(answer)) return answer;
  }
}
