import { RefusalError } from "../../generated/gate.js";
import { containerButtons } from "../gateway/buttons.js";
import { type Announcement, accept, type Connection } from "../gateway/connection.js";
import { openPipe, type Program } from "../gateway/pipe.js";
import { COMMANDS, type Command } from "./commands.js";

export interface Outcome {
  /** `failed` is the loud failure, and `wrong` the silent one. */
  status: "ok" | "failed" | "wrong" | "refused";
  text: string;
}

export interface Run {
  announcement: Announcement;
  buttons: string[];
  /** In the order of COMMANDS. */
  outcomes: Outcome[];
}

/** Starts an agent afresh and tries every command on it. */
export async function run(agent: Program, options: { gate: boolean }): Promise<Run> {
  const pipe = openPipe(agent);
  try {
    const connection = await accept(pipe, options);
    const outcomes: Outcome[] = [];
    for (const command of COMMANDS) outcomes.push(await attempt(connection, command));
    const { announcement, peer } = connection;
    return { announcement, buttons: containerButtons(peer), outcomes };
  } finally {
    await pipe.close();
  }
}

async function attempt(connection: Connection, { proxmox, expected }: Command): Promise<Outcome> {
  try {
    const { done, failure, hardware } = await connection.send({ proxmox });
    if (failure) return { status: "failed", text: failure.reason };
    const cards = hardware?.cards.map(({ model, mac }) => `model ${model}, MAC ${mac}`);
    const text = cards?.join("; ") ?? done?.summary ?? "empty reply";
    return { status: text === expected ? "ok" : "wrong", text };
  } catch (error) {
    if (error instanceof RefusalError) return { status: "refused", text: error.message };
    throw error;
  }
}
