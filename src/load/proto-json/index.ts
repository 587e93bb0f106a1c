// Protobuf JSON for a contract's types. It loads protobuf-es, so `check` must not import it.
export { bytesToExample, bytesToJson, jsonToExample } from "./decode.js";
export { exampleToBytes } from "./encode.js";
export { JsonFault, type JsonPath } from "./read.js";
