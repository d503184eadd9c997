// An OpenAI-compatible server on loopback. It records prompts, and says only what a test has it say, when it has it.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { until } from "./wait.js";

/** How the prompts of Carrel's own jobs begin: titles, summaries, proposals, and notes on a whole document. */
const JOB = "You are a careful assistant.";

/** The answer to one request. */
class Reply {
  /** Carrel has hung up, or the answer is finished. */
  closed = false;
  #response;

  constructor(request, response) {
    this.request = request;
    this.prompt = request.messages.map((message) => message.content).join("\n");
    this.#response = response.writeHead(200, { "content-type": "text/event-stream" });
    response.on("close", () => (this.closed = true)).flushHeaders();
  }

  say(content) {
    this.#send({ delta: { content } });
  }

  think(reasoning_content) {
    this.#send({ delta: { reasoning_content } });
  }

  finish(content = "") {
    this.#send({ delta: { content }, finish_reason: "stop" });
    this.#response.end("data: [DONE]\n\n");
  }

  /** Ends this round with a call of a tool. Its result comes with the next request. */
  callTool(name, parameters) {
    const call = { index: 0, id: "call", type: "function", function: { name, arguments: JSON.stringify(parameters) } };
    this.#send({ delta: { tool_calls: [call] }, finish_reason: "tool_calls" });
    this.#response.end("data: [DONE]\n\n");
  }

  #send(choice) {
    this.#response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  }
}

export class ModelServer {
  /** Without `/v1`. */
  origin;
  /** The path of every request, of any kind. */
  paths = [];
  /** The replies to questions. */
  replies = [];
  /** Gets the reply to each of Carrel's own jobs. */
  onJob = (reply) => reply.finish("NOTHING");
  /** Gets the reply to each question, for a test that does not take them one by one. */
  onQuestion = (reply) => this.replies.push(reply);
  #taken = 0;
  #server = createServer(async (request, response) => {
    this.paths.push(request.url);
    if (request.url === "/v1/models") {
      const list = JSON.stringify({ object: "list", data: [{ id: "scripted", object: "model" }] });
      return response.writeHead(200, { "content-type": "application/json" }).end(list);
    }
    if (request.url !== "/v1/chat/completions") return response.writeHead(404).end();
    const body = await text(request).catch(() => null);
    if (!body) return;
    const reply = new Reply(JSON.parse(body), response);
    if (reply.prompt.startsWith(JOB)) this.onJob(reply);
    else this.onQuestion(reply);
  });

  static async start() {
    const server = new ModelServer();
    await once(server.#server.listen(0, "127.0.0.1"), "listening");
    server.origin = `http://127.0.0.1:${server.#server.address().port}`;
    return server;
  }

  /** Makes this the chat model of an administrator's workspace. */
  serve(desktop, administrator) {
    return desktop.carrel(administrator, "model", "use", "--endpoint", `${this.origin}/v1`, "scripted");
  }

  /** Waits for the next question. */
  async nextReply() {
    await until("a prompt to reach the model server", () => this.replies.length > this.#taken);
    return this.replies[this.#taken++];
  }

  stop() {
    this.#server.close().closeAllConnections();
  }
}
