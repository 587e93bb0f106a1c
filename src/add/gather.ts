import type { Ask } from "../base/ask.js";
import { InputError, type Problem } from "../base/problems.js";

/**
 * Runs the steps in order, and gives their results. With nobody to ask, it goes on after bad input,
 * so that one error names all that is missing.
 */
export async function gather<T extends unknown[]>(
  ask: Ask | undefined,
  steps: [...{ [K in keyof T]: () => T[K] | Promise<T[K]> }],
): Promise<T> {
  const results: unknown[] = [];
  const problems: Problem[] = [];
  for (const step of steps) {
    try {
      results.push(await step());
    } catch (error) {
      if (ask || !(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return results as T;
}
