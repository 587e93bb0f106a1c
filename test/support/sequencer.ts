import { BaseSequencer } from "vitest/node";

/** With no timings from an earlier run, Vitest goes by a file's size, which these belie. */
const SLOWEST = /test\/(cli\/install|demo|recipes\/\w+|check\/promises|fuzz)\.test\.ts$/;

/** Starts the slowest files first, so that no worker is left with one at the end. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files) {
    const rank = ({ moduleId }) => (SLOWEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
