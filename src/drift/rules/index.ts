// The rules of `capword drift`. They have a list of their own so that `check` does not load them.

import { fleetBehind } from "./fleet-behind.js";
import { futureSeen } from "./future-seen.js";
import { inconsistent } from "./inconsistent.js";
import { notGone } from "./not-gone.js";
import { otherSide } from "./other-side.js";
import { outdated } from "./outdated.js";
import { registryBehind } from "./registry-behind.js";
import { releaseBehind } from "./release-behind.js";
import { unrecorded } from "./unrecorded.js";

export const FLEET_RULES = [
  releaseBehind,
  registryBehind,
  unrecorded,
  notGone,
  outdated,
  fleetBehind,
  inconsistent,
  futureSeen,
  otherSide,
];
