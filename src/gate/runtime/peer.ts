import { type Announcement, type Peer, RefusalError } from "./api.js";
import { causesOf, readCaveats } from "./caveats.js";
import { explain } from "./explain.js";
import { readFacts } from "./facts.js";
import { judgesOf } from "./judge.js";
import { protocolOf } from "./read-protocol.js";

/** `W` is the words that `data` states. */
export function createGate<W extends string>(
  data: string,
): (announcement: Announcement) => Peer<W> {
  const facts = readFacts(data);
  const protocol = protocolOf(facts);
  const caveats = readCaveats(facts);
  const judgeFor = judgesOf(protocol);

  const isWord = (word: string): boolean =>
    protocol.words.has(word) || protocol.reverse?.words.has(word) === true;

  return (announcement) => {
    const version = announcement.version ?? "";
    const words = Array.from(announcement.words ?? []);
    const announced = new Set(words.filter(isWord));
    const causes = causesOf(caveats, version, announced);
    for (const word of Array.from(causes.keys())) announced.delete(word);
    const judge = judgeFor(announced);

    const refusal: Peer<W>["refusal"] = (root, bytes) => {
      const grounds = judge(root, bytes);
      return grounds && explain(grounds, version, causes);
    };

    return {
      supports: (word) => announced.has(word),
      refusal,
      assert(root, bytes) {
        const refused = refusal(root, bytes);
        if (refused) throw new RefusalError(refused);
      },
    };
  };
}
