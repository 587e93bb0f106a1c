// Examples to and from ProtoJSON and bytes. contract/examples.ts says how an example is held.
export { bytesToExample, NO_JSON_FORM } from "./decode.js";
export { exampleToBytes } from "./encode.js";
export { JsonFault, type JsonPath } from "./fault.js";
export { jsonToExample } from "./read.js";
