// The official TypeScript clients, on both transports and in both eras.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import * as types1 from "@modelcontextprotocol/sdk/types.js";

import { STATELESS, answer, texts } from "./support/peer.js";
import { FIXTURE, REVIEW, startHttp, until } from "./support/processes.js";

const VERSION_2 = {
  Client,
  Stdio: StdioClientTransport,
  Http: StreamableHTTPClientTransport,
  question: "elicitation/create",
  change: "notifications/prompts/list_changed",
};
const CLIENTS = {
  "client 2, stateless": { ...VERSION_2, mode: "auto" },
  "client 2, handshake": { ...VERSION_2, mode: "legacy" },
  "sdk 1": {
    Client: Client1,
    Stdio: Stdio1,
    Http: Http1,
    question: types1.ElicitRequestSchema,
    change: types1.PromptListChangedNotificationSchema,
  },
};

/** `errors` gathers what the client would report to its host. */
async function connect(t, sdk, transport, program) {
  const client = new sdk.Client(
    { name: "interop", version: "1" },
    { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: sdk.mode } },
  );
  const [errors, changes] = [[], []];
  client.onerror = (error) => errors.push(error);
  client.setRequestHandler(sdk.question, answer);
  client.setNotificationHandler(sdk.change, (change) => void changes.push(change));
  t.after(() => client.close());
  await client.connect(
    transport === "stdio"
      ? new sdk.Stdio({ command: program, stderr: "ignore" })
      : new sdk.Http(new URL((await startHttp(t, program)).url)),
  );
  if (sdk.mode) {
    const revision = sdk.mode === "auto" ? STATELESS : "2025-11-25";
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
  }
  return { client, errors, changes };
}

for (const [name, sdk] of Object.entries(CLIENTS)) {
  for (const transport of ["stdio", "HTTP"]) {
    const isStateless = sdk.mode === "auto";

    test(`${name}, ${transport}: lists, gets and completes`, async (t) => {
      const { client, errors } = await connect(t, sdk, transport, REVIEW);
      const { prompts } = await client.listPrompts();
      const review = prompts.find(({ name }) => name === "code_review");
      assert.equal(review.title, "Code review");
      assert.deepEqual(
        review.arguments.map(({ name, required }) => [name, required]),
        [["code", true], ["language", false], ["framework", false], ["max_findings", false]],
      );

      const get = (values) => client.getPrompt({ name: "code_review", arguments: values });
      const [text] = texts(await get({ code: 'print("é 🦀")\n', max_findings: "5" }));
      assert(text.includes('print("é 🦀")\n') && text.includes("at most 5 findings"), text);
      await assert.rejects(get({}), { code: -32602, message: /`code`/ });

      const { completion } = await client.complete({
        ref: { type: "ref/prompt", name: "code_review" },
        argument: { name: "framework", value: "fla" },
        context: { arguments: { language: "python" } },
      });
      assert.deepEqual(completion.values, ["flask"]);
      assert.deepEqual(errors, []);
    });

    test(`${name}, ${transport}: takes every kind of content, and tools`, async (t) => {
      const { client, errors } = await connect(t, sdk, transport, FIXTURE);
      const { messages } = await client.getPrompt({ name: "everything" });
      assert.equal(new Set(messages.map(({ content }) => content.type)).size, 5);
      assert((await client.listTools()).tools.some(({ name }) => name === "greet"));
      const called = await client.callTool({ name: "greet", arguments: { name: "Ada", times: 2 } });
      assert.match(called.content[0].text, /^Greet Ada 2 times/);
      assert.deepEqual(errors, []);
    });

    test(`${name}, ${transport}: answers questions`, async (t) => {
      const { client, errors } = await connect(t, sdk, transport, FIXTURE);
      assert.equal(texts(await client.getPrompt({ name: "trip" }))[0], "Ada goes to Oslo.");
      assert.deepEqual(errors, []);
    });

    test(`${name}, ${transport}: cancels a request`, async (t) => {
      const { client } = await connect(t, sdk, transport, FIXTURE);
      const isStalled = async () => texts(await client.getPrompt({ name: "stalled" }))[0] === "1";
      const cancel = new AbortController();
      const stall = client.getPrompt({ name: "stall" }, { signal: cancel.signal });
      await until("the prompt to start", isStalled);
      cancel.abort();
      await assert.rejects(stall);
      await until("the prompt to end", async () => !(await isStalled()));
    });

    test(`${name}, ${transport}: hears of changes until the server stops`, async (t) => {
      const { client, errors, changes } = await connect(t, sdk, transport, FIXTURE);
      const subscription = isStateless && (await client.listen({ promptsListChanged: true }));
      // After a handshake over HTTP, the client opens its GET stream in the background.
      await until("the change", async () => {
        await client.getPrompt({ name: "publish" });
        return changes.length > 0;
      });
      assert.deepEqual(texts(await client.getPrompt({ name: "news" })), ["News."]);

      const closed = transport === "stdio" && new Promise((resolve) => (client.onclose = resolve));
      await client.getPrompt({ name: "stop" });
      if (isStateless) assert.equal(await subscription.closed, "graceful");
      // By then the client has also read the `notifications/cancelled` that follows the result.
      await closed;
      assert.deepEqual(errors, []);
    });
  }
}

test("sdk 1, HTTP: ends its session, and the requests in it", async (t) => {
  const { client } = await connect(t, CLIENTS["sdk 1"], "HTTP", FIXTURE);
  const stalled = async () => texts(await client.getPrompt({ name: "stalled" }))[0];
  client.getPrompt({ name: "stall" }).catch(() => {});
  await until("the prompt to start", async () => (await stalled()) === "1");
  await client.transport.terminateSession();
  await until("the prompt to end", async () => (await stalled()) === "0");
});
