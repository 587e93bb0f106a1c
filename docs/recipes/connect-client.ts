// Gates every call of a Connect client. Put it last in the transport's `interceptors`, so that
// nothing changes a message after the check.
//
// A refused call fails with a `ConnectError` whose `cause` is the `RefusalError`. In a stream, that
// ends the stream, so ask `peer.refusal` first.
import { type Message, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import { type Peer, RefusalError } from "./generated/gate.js";
import { refuseJson, verbatim } from "./verbatim.js";

export const gate =
  (peer: Peer): Interceptor =>
  (next) =>
  async (request) => {
    const { service, method, header } = request;
    refuseJson(header);
    function pass(message: Message) {
      const bytes = toBinary(method.input, message);
      const refusal = peer.refusal(`/${service.typeName}/${method.name}`, bytes);
      if (refusal) throw ConnectError.from(new RefusalError(refusal), Code.FailedPrecondition);
      return verbatim(method.input, bytes);
    }
    async function* passEach(messages: AsyncIterable<Message>) {
      for await (const message of messages) yield pass(message);
    }
    return request.stream
      ? next({ ...request, message: passEach(request.message) })
      : next({ ...request, message: pass(request.message) });
  };
