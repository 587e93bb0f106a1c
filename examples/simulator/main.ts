// Stands in for an agent where there is no cluster, over standard input and output.
import { SIMULATOR_WORDS } from "../../generated/capabilities.js";
import { frame, readFrames } from "../wire/frames.js";
import { type AgentReply, agentReply, platformCommand } from "../wire/messages.js";
import { answer } from "./answer.js";

function send(reply: AgentReply) {
  process.stdout.write(frame(agentReply.encode(reply)));
}

send({ hello: { agentId: "simulator", version: "1.6.0-sim", capabilities: SIMULATOR_WORDS } });

for await (const bytes of readFrames(process.stdin)) {
  const command = platformCommand.decode(bytes);
  send({ ...answer(command), requestId: command.requestId });
}
