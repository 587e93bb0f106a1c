import { BaseSequencer } from "vitest/node";

/** Files run in this order, and then the rest. */
const FIRST = [
  // The slowest, so that no worker is left with one at the end.
  /test\/(cli\/install|demo|tutorial|recipes\/[\w-]+)\.test\.ts$/,
  // These start thousands of processes, and each start costs more as a worker's memory grows.
  /test\/(git\/|reverse\/|verify\/|cli\/forms|check\/(examples|stances)|adopt\/(audit|layouts))/,
  /test\/(check\/promises|fuzz|emit\/typescript-tools)\.test\.ts$/,
];

function rank({ moduleId }) {
  const index = FIRST.findIndex((pattern) => pattern.test(moduleId));
  return index < 0 ? FIRST.length : index;
}

export class CheapestOrder extends BaseSequencer {
  override async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
