// A bare client that shows every message just as the server sent it.

import { request } from "node:http";
import { text } from "node:stream/consumers";

import { until } from "./processes.js";

export const STATELESS = "2026-07-28";

/** What the user, or the client's model, says to a question of the fixture's. */
export function answer({ method, params }) {
  if (method === "roots/list") return { roots: [{ uri: "file:///work" }] };
  if (method === "sampling/createMessage") {
    return { role: "assistant", model: "m", content: { type: "text", text: "Rest." } };
  }
  if (params.mode === "url") return { action: "accept" };
  const known = { name: "Ada", age: 36, seat: "window", city: "Oslo", seats: ["aisle"] };
  const isAsked = ([field]) => field in params.requestedSchema.properties;
  return { action: "accept", content: Object.fromEntries(Object.entries(known).filter(isAsked)) };
}

/** The `params` of the retry that an `input_required` result calls for. */
export function retry(params, { inputRequests, requestState }) {
  const answers = Object.entries(inputRequests).map(([key, question]) => [key, answer(question)]);
  return { ...params, inputResponses: Object.fromEntries(answers), requestState };
}

export function texts(result) {
  return result.messages.map((message) => message.content.text);
}

class Peer {
  capabilities = { elicitation: { form: {}, url: {} }, roots: {}, sampling: {} };
  /** Every message from the server, in order. */
  received = [];
  /** The method of each request, by id. */
  methods = new Map();
  /** Whether to answer the server's requests. */
  isAnswering = true;

  constructor(revision) {
    this.revision = revision;
  }

  message(method, params = {}) {
    const id = this.methods.size % 2 ? this.methods.size : `request-${this.methods.size}`;
    this.methods.set(id, method);
    const meta = this.revision === STATELESS && {
      "io.modelcontextprotocol/protocolVersion": this.revision,
      "io.modelcontextprotocol/clientCapabilities": this.capabilities,
    };
    const _meta = meta ? { ...meta, ...params._meta } : params._meta;
    return { jsonrpc: "2.0", id, method, params: { ...params, _meta } };
  }

  /** The reply. */
  call(method, params) {
    return this.exchange(this.message(method, params));
  }

  /** The result, which there must be. */
  async result(method, params) {
    const reply = await this.call(method, params);
    if (!reply?.result) throw new Error(`${method} gave ${JSON.stringify(reply)}`);
    return reply.result;
  }

  /** Keeps a message from the server, and answers it if it is a request. */
  take(json) {
    const message = JSON.parse(json);
    this.received.push(message);
    if (message.method && "id" in message && this.isAnswering) {
      this.send({ jsonrpc: "2.0", id: message.id, result: answer(message) });
    }
    return message;
  }

  /** Waits for a notification or request from the server. */
  heard(method) {
    return until(method, () => this.received.find((message) => message.method === method));
  }
}

export class StdioPeer extends Peer {
  constructor(revision, child) {
    super(revision);
    this.child = child;
    /** Settles when the server has closed its output. */
    this.closed = this.#read();
  }

  async #read() {
    for await (const line of lines(this.child.stdout)) this.take(line);
  }

  send(message) {
    this.child.stdin.write(`${typeof message === "string" ? message : JSON.stringify(message)}\n`);
  }

  exchange(message) {
    const from = this.received.length;
    const isReply = (reply) => !reply.method && reply.id === message.id;
    this.send(message);
    return until(`a reply to ${message.method}`, () => this.received.slice(from).find(isReply));
  }
}

export class HttpPeer extends Peer {
  /** Sent with each request, over the usual ones. */
  headers = {};

  constructor(revision, url) {
    super(revision);
    this.url = url;
  }

  async send(message) {
    await this.exchange(message);
  }

  async exchange(message) {
    const response = await this.#request("POST", message);
    const isEvents = response.headers["content-type"] === "text/event-stream";
    this.session = response.headers["mcp-session-id"] ?? this.session;
    let last;
    for await (const json of isEvents ? events(response) : [await text(response)]) {
      if (response.statusCode > 499) throw new Error(`HTTP ${response.statusCode}: ${json}`);
      if (json) last = this.take(json);
    }
    this.status = response.statusCode;
    return last;
  }

  /** Opens the session's GET stream. `closed` settles at its end. */
  async listen() {
    const response = await this.#request("GET", "");
    if (response.statusCode !== 200) throw new Error(`GET gave ${response.statusCode}`);
    const read = async () => {
      for await (const json of events(response)) this.take(json);
    };
    this.closed = read();
  }

  /** Ends the session, and gives the status. */
  async end() {
    return (await this.#request("DELETE", "")).resume().statusCode;
  }

  #request(method, message) {
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": this.revision,
    };
    if (this.session) headers["mcp-session-id"] = this.session;
    if (this.revision === STATELESS) {
      if (message.method) headers["mcp-method"] = message.method;
      if (message.params?.name) headers["mcp-name"] = message.params.name;
    }
    const body = typeof message === "string" ? message : JSON.stringify(message);
    return new Promise((resolve, reject) => {
      const options = { method, headers: { ...headers, ...this.headers } };
      request(this.url, options, resolve).on("error", reject).end(body);
    });
  }
}

async function* events(response) {
  for await (const line of lines(response)) {
    if (line.startsWith("data:")) yield line.slice("data:".length);
  }
}

/** Not readline's, which also end at U+2028. */
async function* lines(stream) {
  let rest = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const whole = (rest + chunk).split("\n");
    rest = whole.pop();
    yield* whole;
  }
}
