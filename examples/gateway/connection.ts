// The platform's end of one agent's stream. The gate takes two lines: createPeer and checked.
import { type Checked, checked, createPeer, type Peer } from "../../generated/gate.js";
import {
  type AgentReply,
  agentReply,
  PLATFORM_COMMAND,
  type PlatformCommand,
  platformCommand,
} from "../wire/messages.js";
import type { Pipe } from "./pipe.js";

/** All that the platform can write to an agent. Bytes that skip the gate do not compile. */
type Command = Checked<typeof PLATFORM_COMMAND>;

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
export async function accept(pipe: Pipe<Command>, { gate = true } = {}): Promise<Connection> {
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
      pipe.write(gate ? checked(peer, PLATFORM_COMMAND, bytes) : (bytes as Command));

      const reply = agentReply.decode(await pipe.read());
      if (reply.requestId !== requestId)
        throw new Error(`${id} answered request ${reply.requestId} instead of ${requestId}.`);
      return reply;
    },
  };
}
