// `adapter.ts PROGRAM ARGUMENT…` lets `capword verify` reach an agent over its real connection.
import { createInterface } from "node:readline";
import { agentReply } from "../wire/messages.js";
import { openPipe } from "./pipe.js";

async function start([file = "", ...args] = process.argv.slice(2)) {
  const pipe = openPipe({ file, args });
  const { hello } = agentReply.decode(await pipe.read());
  if (!hello) throw new Error("The agent did not open with a Hello.");
  console.log("capword hello", hello.version, ...hello.capabilities);
  return pipe;
}

console.log("capword reusable");
let pipe = await start();
for await (const line of createInterface(process.stdin)) {
  if (line === "capword reset") {
    await pipe.close();
    pipe = await start();
    continue;
  }
  pipe.write(Buffer.from(line.split(" ")[1] ?? "", "hex"));
  const answer = await pipe.read();
  const { failure } = agentReply.decode(answer);
  if (failure) console.log("capword error", failure.reason);
  else console.log("capword reply", Buffer.from(answer).toString("hex"));
}
await pipe.close();
