// The languages whose gates must answer as the TypeScript gate does.
import { hasGo } from "../support/go.js";
import { hasProgram } from "../support/needs.js";
import { goGates } from "./go-runner.js";
import { rustGates } from "./rust-runner.js";

/** `build` compiles the gates of some contracts, and gives a function from requests to answers. */
export const LANGUAGES = [
  { language: "Rust", isThere: hasProgram("rustc"), build: rustGates },
  { language: "Go", isThere: hasGo(), build: goGates },
];
