// Draws every kind of message from a real process, and checks each against its revision's schema.

import assert from "node:assert/strict";
import { test } from "node:test";

import { HttpPeer, STATELESS, StdioPeer, retry, texts } from "./support/peer.js";
import { FIXTURE, start, startHttp, until } from "./support/processes.js";
import { Schema } from "./support/schema.js";

const REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", STATELESS];

async function refused(peer, code, method, params) {
  assert.equal((await peer.call(method, params)).error?.code, code, method);
}

async function open(peer) {
  if (peer.revision === STATELESS) {
    await peer.result("server/discover");
    return ["DiscoverResult"];
  }
  const { protocolVersion } = await peer.result("initialize", {
    protocolVersion: peer.revision,
    capabilities: peer.capabilities,
    clientInfo: { name: "schema", version: "1" },
  });
  assert.equal(protocolVersion, peer.revision);
  await peer.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  for (const method of ["ping", "resources/list", "resources/templates/list"]) {
    await peer.result(method);
  }
  return ["InitializeResult", "EmptyResult", "ListResourcesResult", "ListResourceTemplatesResult"];
}

async function lists(peer) {
  for (const list of ["prompts", "tools"]) {
    const pages = [await peer.result(`${list}/list`)];
    while (pages.at(-1).nextCursor) {
      pages.push(await peer.result(`${list}/list`, { cursor: pages.at(-1).nextCursor }));
    }
    assert(pages.length > 1);
    const listed = pages.flatMap((page) => page[list]).find(({ name }) => name === "everything");
    assert.equal("title" in listed && "_meta" in listed, peer.revision >= "2025-06-18");
    assert.equal("icons" in listed, peer.revision >= "2025-11-25");
  }
  return ["ListPromptsResult", "ListToolsResult"];
}

async function content(peer) {
  const audio = peer.revision >= "2025-03-26" ? "audio" : "text";
  const link = peer.revision >= "2025-06-18" ? "resource_link" : "text";
  const { messages, _meta } = await peer.result("prompts/get", { name: "everything" });
  assert.deepEqual(
    messages.filter(({ content }) => content.annotations).map(({ content }) => content.type),
    ["text", "image", audio, link, "resource", "resource"],
  );
  assert.equal(_meta["com.example/tokens"], 42);

  assert(!(await peer.result("tools/call", { name: "everything" })).isError);
  const typed = { name: "Ada", times: 2, topics: ["a", "b"] };
  assert(!(await peer.result("tools/call", { name: "greet", arguments: typed })).isError);
  assert((await peer.result("tools/call", { name: "fail" })).isError);

  await peer.result("prompts/get", { name: "wait", _meta: { progressToken: "token" } });
  return ["GetPromptResult", "CallToolResult", "ProgressNotification"];
}

async function completion(peer) {
  const ref = { type: "ref/prompt", name: "greet" };
  const params = { ref, argument: { name: "name", value: "" } };
  const { values, total, hasMore } = (await peer.result("completion/complete", params)).completion;
  assert.deepEqual([values.length, total, hasMore], [100, 150, true]);
  await peer.result("completion/complete", { ...params, ref: { type: "ref/resource", uri: "a:b" } });
  const isLimited = ({ error }) => error?.code === -31429;
  await until("the rate limit", async () => {
    const burst = Array.from({ length: 10 }, () => peer.call("completion/complete", params));
    return (await Promise.all(burst)).some(isLimited);
  });
  return ["CompleteResult"];
}

async function errors(peer) {
  await refused(peer, -32602, "prompts/get", { name: "absent" });
  await refused(peer, -32602, "prompts/get", { name: "greet", arguments: { times: "9" } });
  await refused(peer, -32602, "prompts/list", { cursor: "?" });
  await refused(peer, -32603, "prompts/get", { name: "fail" });
  await refused(peer, -32601, "no/method");
  assert.equal((await peer.exchange({ ...peer.message("ping"), jsonrpc: "1" })).error.code, -32600);
  assert.equal((await peer.exchange("{")).error.code, -32700);
  if (peer.revision !== STATELESS) return [];

  const incapable = { "io.modelcontextprotocol/clientCapabilities": {} };
  await refused(peer, -32021, "prompts/get", { name: "trip", _meta: incapable });
  await refused(peer, -32602, "prompts/get", { name: "trip", requestState: "damaged" });
  const future = { _meta: { "io.modelcontextprotocol/protocolVersion": "2099-01-01" } };
  if (peer instanceof HttpPeer) await refused(peer, -32020, "prompts/list", future);
  peer.headers = { "mcp-protocol-version": "2099-01-01" };
  await refused(peer, -32022, "prompts/list", future);
  peer.headers = {};
  const named = ["Parse", "InvalidRequest", "MethodNotFound", "InvalidParams", "Internal"];
  named.push("MissingRequiredClientCapability", "UnsupportedProtocolVersion");
  if (peer instanceof HttpPeer) named.push("HeaderMismatch");
  return named.map((name) => `${name}Error`);
}

async function batch(peer) {
  if (peer.revision !== "2025-03-26") return [];
  const replies = await peer.exchange([
    peer.message("prompts/list"),
    peer.message("prompts/get", { name: "wait", arguments: { milliseconds: "5" } }),
    peer.message("prompts/get", { name: "absent" }),
    { jsonrpc: "2.0", method: "notifications/initialized" },
  ]);
  assert.equal(replies.length, 3);
  return ["JSONRPCBatchResponse"];
}

async function questions(peer) {
  const isStateless = peer.revision === STATELESS;
  const finish = async (method, name) => {
    let result = await peer.result(method, { name });
    while (result.inputRequests) result = await peer.result(method, retry({ name }, result));
    return result;
  };
  const met = ["ListRootsRequest", "CreateMessageRequest"];
  assert.deepEqual(texts(await finish("prompts/get", "consult")), ["1 root: Rest."]);
  if (peer.revision >= "2025-06-18") {
    assert.equal(texts(await finish("prompts/get", "trip"))[0], "Ada goes to Oslo.");
    assert.equal((await finish("tools/call", "trip")).content[0].text, "Ada goes to Oslo.");
    met.push("ElicitRequest");
  }
  if (peer.revision >= "2025-11-25") {
    assert.deepEqual(texts(await finish("prompts/get", "book")), ["Book [Aisle]."]);
  }
  if (isStateless) return [...met, "InputRequiredResult"];

  // Cancelling a request withdraws its open questions.
  peer.isAnswering = false;
  const [request, before] = [peer.message("prompts/get", { name: "consult" }), peer.received.length];
  peer.send(request);
  await until("a question", () => peer.received.length > before);
  peer.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: request.id } });
  await peer.heard("notifications/cancelled");
  return [...met, "CancelledNotification"];
}

async function changes(peer) {
  const [isStateless, isStdio] = [peer.revision === STATELESS, peer instanceof StdioPeer];
  if (!isStateless && !isStdio) await peer.listen();
  const notifications = { promptsListChanged: true, toolsListChanged: true };
  const subscription = isStateless && peer.result("subscriptions/listen", { notifications });
  if (isStateless) await peer.heard("notifications/subscriptions/acknowledged");
  await peer.result("prompts/get", { name: "publish" });
  await peer.heard("notifications/prompts/list_changed");
  await peer.heard("notifications/tools/list_changed");
  await peer.result("prompts/get", { name: "stop" });
  await Promise.all([subscription, peer.closed]);
  const met = ["PromptListChangedNotification", "ToolListChangedNotification"];
  if (isStateless) met.push("SubscriptionsAcknowledgedNotification", "SubscriptionsListenResult");
  return isStdio ? [...met, "CancelledNotification"] : met;
}

const CONNECT = {
  stdio: async (t, revision) => new StdioPeer(revision, start(t, FIXTURE)),
  HTTP: async (t, revision) => new HttpPeer(revision, (await startHttp(t, FIXTURE)).url),
};

for (const revision of REVISIONS) {
  for (const [transport, connect] of Object.entries(CONNECT)) {
    test(`every message of ${revision} on ${transport} meets its schema`, async (t) => {
      const [peer, schema] = [await connect(t, revision), new Schema(revision)];
      // Each step names the definitions that its messages must have met.
      const expected = [];
      for (const step of [open, lists, content, completion, errors, batch, questions, changes]) {
        expected.push(...(await step(peer)));
      }
      peer.received.forEach((message) => schema.checkMessage(message, peer.methods));
      assert.deepEqual(expected.filter((name) => !schema.met.has(name)), []);
    });
  }

  test(`the schema of ${revision} is really enforced, formats included`, () => {
    const schema = new Schema(revision);
    const check = (content) => {
      const result = { resultType: "complete", messages: [{ role: "user", content }] };
      schema.checkMessage({ jsonrpc: "2.0", id: 1, result }, new Map([[1, "prompts/get"]]));
    };
    check({ type: "image", mimeType: "image/png", data: "AAAA" });
    assert.throws(() => check({ type: "image", mimeType: "image/png", data: "-_" }), /byte/);
    assert.throws(() => check({ type: "resource", resource: { uri: "a b", text: "" } }), /"uri"/);
    assert.throws(() => check({ type: "video" }), /GetPromptResult/);
  });
}
