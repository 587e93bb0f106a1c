// Makes Connect send the very bytes that the gate read. Connect takes messages and not bytes, but
// it copies a message's unknown fields to the wire as they are.
//
// This does not work if the root has a `required` field, or with `writeUnknownFields: false`,
// which would send an empty message. In those cases, have `verbatim` return
// `fromBinary(schema, bytes)`, at the cost of a second encoding.
//
// The Connect recipes refuse JSON, where renaming a field breaks old agents. To allow it, set
// `protocol.json: true`, return `fromBinary` as above, and delete the calls of `refuseJson`.
import { create, type DescMessage, fromBinary } from "@bufbuild/protobuf";
import { EmptySchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";

export function verbatim<D extends DescMessage>(schema: D, bytes: Uint8Array) {
  return Object.assign(create(schema), { $unknown: fromBinary(EmptySchema, bytes).$unknown });
}

export function refuseJson(request: Headers) {
  if (/json/i.test(request.get("content-type") ?? ""))
    throw new ConnectError("Use binary protobuf, not JSON.", Code.Unimplemented);
}
