// Protobuf JSON for a contract's types. It loads protobuf-es, so `check` must not import it.
export { bytesToJson } from "./decode.js";
export { JsonFault, type JsonPath, jsonToBytes } from "./encode.js";
