import { type Announcement, type Peer, RefusalError } from "./api.js";
import { explain } from "./explain.js";
import { judgesOf } from "./judge.js";
import { readProtocol } from "./read-protocol.js";

/** `W` is the words that `data` states. */
export function createGate<W extends string>(
  data: string,
): (announcement: Announcement) => Peer<W> {
  const protocol = readProtocol(data);
  const judgeFor = judgesOf(protocol);

  const isWord = (word: string): boolean =>
    protocol.words.has(word) || protocol.reverse?.words.has(word) === true;

  return (announcement) => {
    const version = announcement.version ?? "";
    const words = Array.from(announcement.words ?? []);
    const announced = new Set(words.filter(isWord));
    const judge = judgeFor(announced);

    const refusal: Peer<W>["refusal"] = (root, bytes) => {
      const grounds = judge(root, bytes);
      return grounds && explain(grounds, version);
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
