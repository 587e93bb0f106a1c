// Gates a Connect server that agents dial, with one peer for each stream. Register it with
// `router.rpc(Gateway.method.dial, dial(serve))`. stream.ts is in ../gate.md.
//
// Your `serve` reads `replies` until they end or fail, and the stream lasts until it returns. A
// refused `send` throws. Catch that, and the stream stays open. An error that leaves `serve` ends
// the stream, and drops the commands that are still queued.
import { toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError, type HandlerContext } from "@connectrpc/connect";
import {
  type AgentReply,
  type PlatformCommand,
  PlatformCommandSchema,
} from "./gen/fleet/v1/agent_pb.js";
import { checked, createPeer, type Peer } from "./generated/gate.js";
import { COMMAND, type Command } from "./stream.js";
import { refuseJson, verbatim } from "./verbatim.js";

type Send = (command: PlatformCommand) => void;
type Serve = (peer: Peer, send: Send, replies: AsyncIterator<AgentReply>) => Promise<void>;

export const dial = (serve: Serve) =>
  async function* (stream: AsyncIterable<AgentReply>, { requestHeader }: HandlerContext) {
    refuseJson(requestHeader);
    const replies = stream[Symbol.asyncIterator]();
    const first = await replies.next();
    if (first.done || first.value.reply.case !== "hello")
      throw new ConnectError("Say Hello first.", Code.InvalidArgument);
    const { version, capabilities: words } = first.value.reply.value;
    const peer = createPeer({ version, words });
    const outbox = new ReadableStream<Command>({
      async start(queue) {
        const send: Send = (command) =>
          queue.enqueue(checked(peer, COMMAND, toBinary(PlatformCommandSchema, command)));
        await serve(peer, send, replies);
        queue.close();
      },
    });
    for await (const bytes of outbox) yield verbatim(PlatformCommandSchema, bytes);
  };
