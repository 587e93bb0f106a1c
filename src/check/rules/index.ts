// The rules of `capword check`, in a list for each input.
import type { Change } from "../compare/changes.js";
import { bareWord } from "./bare-word.js";
import type { KindsHandledBy } from "./change-rule.js";
import { collision } from "./collision.js";
import { exception, historyException } from "./exception.js";
import { history } from "./history.js";
import { literalStar } from "./literal-star.js";
import { narrowed } from "./narrowed.js";
import { redefined } from "./redefined.js";
import { refusedFlag } from "./refused-flag.js";
import { removed } from "./removed.js";
import { revived } from "./revived.js";
import type { Rule } from "./rule.js";
import { stale } from "./stale.js";
import { tightened } from "./tightened.js";
import { unannounced } from "./unannounced.js";
import { undecided } from "./undecided.js";
import { undeclared } from "./undeclared.js";
import { unenforced } from "./unenforced.js";
import { unguarded } from "./unguarded.js";
import { unqualified } from "./unqualified.js";
import { widened } from "./widened.js";
import { wireChanged } from "./wire-changed.js";

/** They read the changes since the release. */
export const CONTRACT_RULES = [
  widened,
  undeclared,
  narrowed,
  tightened,
  redefined,
  removed,
  revived,
  unguarded,
  wireChanged,
  collision,
  unqualified,
  literalStar,
  unenforced,
  refusedFlag,
  undecided,
  exception,
] as const satisfies Rule<Change[]>[];

/** They read what the releases show, beyond the changes. */
export const HISTORY_RULES = [historyException, history];

/** They read the locks themselves. */
export const LOCK_RULES = [unannounced];

/** They read the lock and the outputs, as they are and as they should be. */
export const OUTPUT_RULES = [stale];

/** They read the files under `sources`, so `check` applies them and `generate` does not. */
export const SOURCE_RULES = [bareWord];

type None<Kinds extends never> = Kinds;

/** An error here names a kind of `Change` that would pass in silence. Put it in some rule's `on`. */
export type UnhandledChange = None<
  Exclude<Change["kind"], KindsHandledBy<(typeof CONTRACT_RULES)[number]>>
>;
