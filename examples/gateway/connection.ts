// The platform's end of one agent's stream. The gate takes two lines: createPeer and assert.
import { createPeer, type Peer } from "../../generated/gate.js";
import {
  type AgentReply,
  agentReply,
  PLATFORM_COMMAND,
  type PlatformCommand,
  platformCommand,
} from "../wire/messages.js";
import type { Pipe } from "./pipe.js";

export interface Announcement {
  id: string;
  version: string;
  words: readonly string[];
  /** ISO 8601. */
  seen: string;
}

export interface Connection {
  announcement: Announcement;
  peer: Peer;
  /** One command at a time. Rejects with a RefusalError, having sent nothing, if refused. */
  send(command: PlatformCommand): Promise<AgentReply>;
}

/** Only a demonstration has a reason to turn the gate off. */
export async function accept(pipe: Pipe, { gate = true } = {}): Promise<Connection> {
  const { hello } = agentReply.decode(await pipe.read());
  if (!hello) throw new Error("The agent did not open with a Hello.");
  const { agentId: id, version, capabilities: words } = hello;
  const peer = createPeer({ version, words });
  let lastRequestId = 0;

  return {
    announcement: { id, version, words, seen: new Date().toISOString() },
    peer,
    async send(command) {
      const requestId = ++lastRequestId;
      const bytes = platformCommand.encode({ ...command, requestId });
      if (gate) peer.assert(PLATFORM_COMMAND, bytes);
      pipe.write(bytes);

      const reply = agentReply.decode(await pipe.read());
      if (reply.requestId !== requestId)
        throw new Error(`${id} answered request ${reply.requestId} instead of ${requestId}.`);
      return reply;
    },
  };
}
