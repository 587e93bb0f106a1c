// Is type-checked beside the code of docs/gate.md and docs/recipes, and never run.
import { type ConnectRouter, createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { type Client, type MethodDefinition, makeGenericClientConstructor } from "@grpc/grpc-js";
import { can } from "./can.js";
import { gate } from "./connect-client.js";
import { dial } from "./connect-server.js";
import { Agent, type AgentReply, Gateway, type PlatformCommand } from "./gen/fleet/v1/agent_pb.js";
import { checked, type Peer } from "./generated/gate.js";
import { gatedService } from "./grpc-service.js";
import { open } from "./grpc-stream.js";
import { COMMAND, type Command } from "./stream.js";

declare const peer: Peer;
declare const bytes: Uint8Array;
declare const command: PlatformCommand;
declare const write: (bytes: Command) => void;
declare const router: ConnectRouter;
declare const client: Client;
declare const session: MethodDefinition<PlatformCommand, AgentReply>;

write(checked(peer, COMMAND, bytes));
// @ts-expect-error These bytes were not checked.
write(bytes);
// @ts-expect-error There is no such root.
checked(peer, "fleet.v1.PlatformComand", bytes);
// @ts-expect-error There is no such command.
can(peer, { command: { case: "pong", value: {} } });

createClient(Agent, createGrpcTransport({ baseUrl: "", interceptors: [gate(peer)] }));
const serve = dial(async (_peer, send) => send(command));
router.rpc(Gateway.method.dial, serve);

makeGenericClientConstructor(gatedService({ session }, peer), "Agent");
const { call, send } = open(client, "/fleet.v1.Agent/Session", session, peer);
send(command);
// @ts-expect-error These bytes were not checked.
call.write(bytes);
// @ts-expect-error Nor was this message.
call.write(command);
