// An MCP client, started from the configuration that the window gives.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** Gives a function that calls a tool. The server ends with the test. */
export async function connect(test, configuration) {
  const { command, args, env } = JSON.parse(configuration).mcpServers.carrel;
  const server = spawn(command, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  test.after(() => server.kill());
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;

  async function request(method, params) {
    send({ id: ++id, method, params });
    const { value, done } = await lines.next();
    if (done) throw new Error("The MCP server has ended");
    const { result, error } = JSON.parse(value);
    if (error) throw new Error(error.message);
    return result;
  }

  const clientInfo = { name: "test", version: "1" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  return (name, parameters) => request("tools/call", { name, arguments: parameters });
}
