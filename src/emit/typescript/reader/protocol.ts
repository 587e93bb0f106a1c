// Stands in for the part of a gate that is generated, so that the rest can be checked as it is.
import type { KnownWord } from "./findings.js";
import type { Reader } from "./reader.js";

export type Word = "a" | "b";
export type Root = string;
export declare const WORDS: Record<Word, KnownWord>;
export declare function dispatchSent(r: Reader): void;
export declare function dispatchReceived(r: Reader): void;
export declare const OLDEST_AGENT: string;
export declare const OLDEST_PLATFORM: string;
export declare const PLATFORM_WORDS: string[];
