import { readFacts, withKey } from "./facts.js";
import { type Judge, judgesOf } from "./judge.js";
import { protocolOf } from "./read-protocol.js";

/** What a message announces is what it would need from a peer with no words. */
function announcementJudges(data: string): Judge[] {
  const facts = readFacts(data);
  const reverse = withKey(facts, "reverse").flatMap(({ under }) => under);
  return withKey([...facts, ...reverse], "announcements").map(({ under }) =>
    judgesOf(protocolOf(under))(new Set()),
  );
}

/** `W` is the words that `data` states. It is read at the first call. */
export function createWordsOf<W extends string>(
  data: string,
): (root: string, bytes: Uint8Array) => W[] {
  let judges: Judge[] | undefined;
  return (root, bytes) => {
    judges ??= announcementJudges(data);
    const words = judges.flatMap((judge) => {
      const grounds = judge(root, bytes);
      if (grounds?.fault !== undefined) {
        throw new Error(`The announcement is malformed: ${grounds.fault}.`);
      }
      return grounds?.missing.map(({ word }) => word as W) ?? [];
    });
    return words.sort();
  };
}
