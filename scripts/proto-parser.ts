// For the command line: protobufjs's parser without its encoders and decoders, which are half of
// the package and which capword does not use.
import type { Plugin } from "rolldown";

/** What `protobufjs` exports of its parser, and the file of each. */
const PARSER = {
  parse: "parse",
  tokenize: "tokenize",
  ReflectionObject: "object",
  Namespace: "namespace",
  Type: "type",
  Field: "field",
  MapField: "mapfield",
  OneOf: "oneof",
  Enum: "enum",
  Service: "service",
  Method: "method",
};

/** The parser's classes import these, but call them only to encode, decode or fetch. */
const UNCALLED =
  /^(long|\.\/(util\/)?(encoder|decoder|verifier|converter|wrappers|message|reader|writer|rpc|codegen|fetch|fs|path|aspromise|base64|eventemitter|float|pool|longbits))$/;

const STAND_IN = `
  require("protobufjs/src/util.js");
  const parser = { ${Object.entries(PARSER).map(([name, file]) => `${name}: require("protobufjs/src/${file}.js")`)} };
  const Root = require("protobufjs/src/root.js");
  parser.ReflectionObject._configure(Root);
  parser.Namespace._configure(parser.Type, parser.Service, parser.Enum);
  parser.Field._configure(parser.Type);
  Root._configure(parser.Type, parser.parse, {});
  module.exports = parser;`;

export const protoParser: Plugin = {
  name: "proto-parser",
  resolveId(source, importer = "") {
    if (source === "protobufjs") return "\0protobufjs";
    if (/[\\/]protobufjs[\\/]src[\\/]/.test(importer) && UNCALLED.test(source)) return "\0nothing";
    return null;
  },
  load(id) {
    if (id === "\0protobufjs") return STAND_IN;
    return id === "\0nothing" ? "module.exports = {};" : null;
  },
};
