// The rules of `capword verify`. They have a list of their own so that `check` does not load them.

import { crashed } from "./crashed.js";
import { diverged } from "./diverged.js";
import { misannounced } from "./misannounced.js";
import { unclaimed } from "./unclaimed.js";
import { unkept } from "./unkept.js";
import { untested } from "./untested.js";

export const VERIFY_RULES = [unkept, misannounced, diverged, crashed, untested, unclaimed];
