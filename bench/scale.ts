// How the whole `capword check` process grows with ten times the input.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { interleaved, median, medianRatio, printTable } from "./measure.js";
import { NODE, type Run, timed, times } from "./process.js";
import { CAPWORD, generate, scratch, writeAll } from "./scratch.js";
import { SHAPES, type Shape } from "./shapes.js";

function prepared({ files, errors }: Shape, size: number): () => Run {
  const cwd = scratch(files(size, false));
  generate(cwd);
  copyFileSync(join(cwd, "capabilities.lock"), join(cwd, "released.lock"));
  writeAll(cwd, files(size, true));
  if (errors(size) === 0) generate(cwd);
  return () =>
    timed(cwd, [NODE, CAPWORD, "check", "--against", "released.lock"], errors(size) > 0 ? 1 : 0);
}

const rows = SHAPES.map((shape) => {
  const [small = [], large = []] = interleaved(3, [
    prepared(shape, shape.size / 10),
    prepared(shape, shape.size),
  ]).map(times);
  const shown = (value: number): string => Math.round(value).toLocaleString("en-US");
  return [
    shape.name,
    shown(shape.size),
    `${shown(median(small))} ms`,
    `${shown(median(large))} ms`,
    `${medianRatio(large, small).toFixed(1)}×`,
  ];
});
printTable(
  "Scale: median of 3 rounds",
  ["Shape", "N", "Time for N / 10", "Time for N", "Growth"],
  rows,
);
