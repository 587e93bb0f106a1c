// Servers on loopback, each of which stops when its test ends.
import { once } from "node:events";
import { createServer } from "node:http2";
import { promisify } from "node:util";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import * as grpc from "@grpc/grpc-js";
import { onTestFinished } from "vitest";

export async function connectServer(routes) {
  const server = createServer(connectNodeAdapter({ routes })).listen(0, "127.0.0.1");
  const sessions = [];
  server.on("session", (session) => sessions.push(session));
  onTestFinished(() => {
    for (const session of sessions) session.destroy();
    server.close();
  });
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** A protobuf-es service, as grpc-js wants it. */
export function grpcDefinition(service) {
  const encoder = (schema) => (value) => Buffer.from(toBinary(schema, create(schema, value)));
  const methods = service.methods.map(({ localName, name, methodKind, input, output }) => [
    localName,
    {
      path: `/${service.typeName}/${name}`,
      requestStream: methodKind === "bidi_streaming",
      responseStream: methodKind === "bidi_streaming",
      requestSerialize: encoder(input),
      requestDeserialize: (bytes) => fromBinary(input, bytes),
      responseSerialize: encoder(output),
      responseDeserialize: (bytes) => fromBinary(output, bytes),
    },
  ]);
  return Object.fromEntries(methods);
}

/**
 * An agent that answers each command with its id, and keeps the commands in `arrived`. It answers
 * an empty command with `hello`. `replace` stops it, and starts another on the same port.
 */
export async function grpcAgent(definition, hello, wantedPort = 0) {
  const arrived = [];
  function answer(command) {
    if (!command.command.case) return { reply: { case: "hello", value: hello } };
    arrived.push(command);
    return { requestId: command.requestId };
  }
  const server = new grpc.Server();
  server.addService(definition, {
    run: (call, done) => done(null, answer(call.request)),
    session: (call) =>
      call.on("data", (command) => call.write(answer(command))).on("end", () => call.end()),
  });
  onTestFinished(() => server.forceShutdown());
  const bind = promisify(server.bindAsync.bind(server));
  const port = await bind(`127.0.0.1:${wantedPort}`, grpc.ServerCredentials.createInsecure());
  function replace(nextHello) {
    server.forceShutdown();
    return grpcAgent(definition, nextHello, port);
  }
  return { address: `127.0.0.1:${port}`, arrived, replace };
}

export function grpcClient(definition, address, more = {}) {
  const Client = grpc.makeGenericClientConstructor(definition, "Agent");
  const options = { "grpc.enable_http_proxy": 0, ...more };
  const client = new Client(address, grpc.credentials.createInsecure(), options);
  onTestFinished(() => client.close());
  return client;
}
