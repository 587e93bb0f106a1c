// Protobuf JSON for a contract's types. It loads protobuf-es, so `check` must not import it.
export { bytesToJson } from "./decode.js";
export { exampleToBytes, jsonToBytes } from "./encode.js";
export { JsonFault, type JsonPath } from "./fault.js";
export { jsonToExample } from "./read.js";
export { bytesToExample } from "./reply.js";
