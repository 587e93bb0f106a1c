// Connects to one agent, once. A grpc-js channel reconnects by itself, perhaps to an agent that was
// rolled back. It cannot be told not to, so this closes it when it stops being ready. From then on
// calls fail: call `connectTo` again, with a new client.
//
// `client` is an ungated client for one agent's address, and your `greet` asks for the agent's
// words with it. Dial the agent itself: a proxy that balances calls hides a change of agent.
import { promisify } from "node:util";
import { type Client, connectivityState } from "@grpc/grpc-js";
import { type Announcement, createPeer } from "./generated/gate.js";

export async function connectTo<C extends Client>(
  client: C,
  greet: (ungated: C) => Promise<Announcement>,
) {
  const channel = client.getChannel();
  try {
    await promisify(client.waitForReady).call(client, Date.now() + 10_000);
    channel.watchConnectivityState(connectivityState.READY, Infinity, () => channel.close());
    return { channel, peer: createPeer(await greet(client)) };
  } catch (error) {
    channel.close();
    throw error;
  }
}
