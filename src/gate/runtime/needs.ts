import { RefusalError } from "./api.js";
import { explain } from "./explain.js";
import { type Judge, judgesOf } from "./judge.js";
import { readProtocol } from "./read-protocol.js";

/** `W` is the words that `data` states. It is read at the first call. */
export function createNeeds<W extends string>(
  data: string,
): (root: string, bytes: Uint8Array) => W[] {
  let judge: Judge | undefined;
  return (root, bytes) => {
    // What a message needs is what a peer with no words lacks.
    judge ??= judgesOf(readProtocol(data))(new Set());
    const grounds = judge(root, bytes);
    if (!grounds) return [];
    if (grounds.fault !== undefined || grounds.uncovered.size > 0) {
      throw new RefusalError(explain(grounds, undefined));
    }
    return grounds.missing.map(({ word }) => word as W);
  };
}
