// The benchmark's hard shapes. A walk by paths would not finish, and a recursive one would overflow.
import { expect, test } from "vitest";
import { SHAPES } from "../../bench/shapes.js";
import { render } from "../../src/api/index.js";
import { findingsBetween, loadFiles } from "../support/projects.js";

test.each(SHAPES.filter(({ name }) => !name.includes("source files")))(
  "$name",
  ({ name, size: large, files, errors }) => {
    const size = name.includes("behind a word") ? large : large / 10;
    const [before, after] = [false, true].map((isAfter) => loadFiles(files(size, isAfter)));
    const found = findingsBetween(before, after).filter(({ severity }) => severity === "error");
    expect(found).toHaveLength(errors(size));
    expect(render(after)).toHaveLength(5);
  },
);
