// Connects to one agent, once. Connect's own session manager reconnects by itself, perhaps to an
// agent that was rolled back, so this gives the transport a single HTTP/2 session instead. Your
// `greet` asks for the agent's words on that session.
//
// `session.close()` hangs up, and `session` emits `close` when it ends. From then on calls fail:
// call `connectTo` again. Dial the agent itself: a proxy that balances calls hides a change of
// agent.
import { connect, type OutgoingHttpHeaders } from "node:http2";
import { Code, ConnectError, type Transport } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { gate } from "./connect-client.js";
import { type Announcement, createPeer } from "./generated/gate.js";

export async function connectTo(
  baseUrl: string,
  greet: (ungated: Transport) => Promise<Announcement>,
) {
  const session = connect(baseUrl).on("error", () => {}); // Each open call gets the error too.
  const sessionManager = {
    authority: new URL(baseUrl).origin,
    async request(method: string, path: string, headers: OutgoingHttpHeaders) {
      if (session.closed || session.destroyed)
        throw new ConnectError("The connection has ended.", Code.Unavailable);
      return session.request({ ...headers, ":method": method, ":path": path });
    },
    notifyResponseByteRead() {},
  };
  try {
    const peer = createPeer(await greet(createGrpcTransport({ baseUrl, sessionManager })));
    const transport = createGrpcTransport({ baseUrl, sessionManager, interceptors: [gate(peer)] });
    return { session, peer, transport };
  } catch (error) {
    session.destroy();
    throw error;
  }
}
