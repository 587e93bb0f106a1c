import type { ExampleMessage } from "../../model/examples.js";
import type { Types } from "../../model/types.js";
import { bytesToJson } from "./decode.js";
import { readMessage } from "./read.js";

/** As `bytesToJson`, by field number. Fields that the type lacks are left out. */
export function bytesToExample(types: Types, type: string, bytes: Uint8Array): ExampleMessage {
  return readMessage({ types }, type, bytesToJson(types, type, bytes), []) as ExampleMessage;
}
