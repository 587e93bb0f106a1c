// Opens a grpc-js stream that outlives a refusal. `send` checks before it writes, and throws a
// `RefusalError`. The serializer takes only checked bytes, so a write that goes round the gate does
// not compile.
import type { Client, MethodDefinition } from "@grpc/grpc-js";
import { type Checked, checked, type Peer, type Root } from "./generated/gate.js";

export function open<R extends Root, In, Out>(
  client: Client,
  path: R,
  method: MethodDefinition<In, Out>,
  peer: Peer,
) {
  const serialize = (bytes: Checked<R>) =>
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const call = client.makeBidiStreamRequest(path, serialize, method.responseDeserialize);
  return {
    call,
    send: (request: In) => call.write(checked(peer, path, method.requestSerialize(request))),
  };
}
