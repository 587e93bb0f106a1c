// Gates a whole grpc-js service, since every request passes through its method's serializer. Pass
// the result to `makeGenericClientConstructor`. Give that client the option `channelOverride:
// channel`, with the channel from grpc-connection.ts.
//
// A refused call fails as INTERNAL, with the refusal's message. In a stream, that cancels the whole
// stream, with the replies that are still due. grpc-stream.ts keeps it open.
import type { Peer } from "./generated/gate.js";

interface Method {
  path: string;
  requestSerialize(request: never): Uint8Array;
}

export function gatedService<S extends Record<keyof S, Method>>(service: S, peer: Peer): S {
  const methods = Object.entries<Method>(service).map(([name, method]) => {
    const requestSerialize = (request: never) => {
      const bytes = method.requestSerialize(request);
      peer.assert(method.path, bytes);
      return bytes;
    };
    return [name, { ...method, requestSerialize }];
  });
  return Object.fromEntries(methods);
}
