import { expect, test } from "vitest";
import { blocks } from "./support/docs.js";
import { findingsBetween, only, project } from "./support/projects.js";

test("the widening that the architecture page follows is found as it says", () => {
  const proto = `message Nil {} ${blocks("docs/architecture.md", "proto")[0]}`;
  const before = project({ proto, words: { force: [only("Options.force", "Cmd.stop")] } });
  const after = project({
    proto: proto.replaceAll("Options", "Flags"),
    words: { force: [only("Flags.force", "Cmd.stop")] },
    harmless: [only("Flags.force", "Cmd.start")],
  });
  expect(findingsBetween(before, after).map(({ rule, word }) => [rule, word])).toEqual([
    ["widened", "force"],
    ["exception", undefined],
  ]);
});
