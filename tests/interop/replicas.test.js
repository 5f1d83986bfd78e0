// Two replicas behind deploy/nginx.conf, of which only the addresses and one timeout are changed.

import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import { HttpPeer, STATELESS, retry, texts } from "./support/peer.js";
import { FIXTURE, ROOT, scratch, start, startHttp, until } from "./support/processes.js";

/** Below the ports of outgoing connections, so that none takes it while a replica restarts. */
async function freePort() {
  return until("a free port", async () => {
    const port = randomInt(20_000, 30_000);
    const probe = createServer().listen(port, "127.0.0.1");
    if (!(await once(probe, "listening").catch(() => false))) return false;
    await once(probe.close(), "close");
    return port;
  });
}

function startReplica(t, name, port) {
  return startHttp(t, FIXTURE, { port, env: { REPLICA: name } });
}

async function deploy(t, edit = (config) => config) {
  const a = await startReplica(t, "a", await freePort());
  const b = await startReplica(t, "b", await freePort());
  const port = await freePort();
  let config = readFileSync(join(ROOT, "deploy/nginx.conf"), "utf8");
  for (const [shipped, used] of [[8001, a.port], [8002, b.port], [8080, port]]) {
    assert.equal(config.split(`127.0.0.1:${shipped}`).length, 2);
    config = config.replace(`127.0.0.1:${shipped}`, `127.0.0.1:${used}`);
  }
  const folder = scratch(t);
  // Started by root, the workers run as another user.
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "nginx.conf"), edit(config));
  const args = ["-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off;"];
  // On SIGTERM the master ends its workers too.
  const nginx = start(t, "nginx", args, { killSignal: "SIGTERM" });
  await until("nginx to listen", () => {
    assert.equal(nginx.exitCode, null, nginx.log);
    return existsSync(join(folder, "nginx.pid"));
  });
  const connect = (revision = STATELESS) => new HttpPeer(revision, `http://127.0.0.1:${port}/mcp`);
  return { replicas: { a, b }, connect };
}

/** The name of the replica that answered. */
async function ask(peer, text = "hello", milliseconds = 0) {
  const params = { name: "wait", arguments: { text, milliseconds } };
  const [replica, echo] = texts(await peer.result("prompts/get", params));
  assert(echo === `Got ${text}`, "the reply is another request's");
  return replica;
}

test("replicas take turns without a session, in both eras", async (t) => {
  const { connect } = await deploy(t);
  for (const peer of [connect(), connect("2025-11-25")]) {
    const turns = [await ask(peer), await ask(peer), await ask(peer), await ask(peer)];
    assert.deepEqual(turns, ["a", "b", "a", "b"]);
  }
});

test("a cursor from one replica works on the other", async (t) => {
  const { replicas, connect } = await deploy(t);
  const names = async (peer, cursor) => {
    const { prompts, nextCursor } = await peer.result("prompts/list", { cursor });
    return [prompts.map(({ name }) => name), ...(nextCursor ? await names(peer, nextCursor) : [])];
  };
  const direct = await names(new HttpPeer(STATELESS, replicas.a.url));
  assert(direct.length > 2);
  assert.deepEqual(await names(connect()), direct);
});

test("each round of questions is answered by the other replica", async (t) => {
  const peer = (await deploy(t)).connect();
  const params = { name: "trip" };
  const fromA = await peer.result("prompts/get", params);
  const fromB = await peer.result("prompts/get", retry(params, fromA));
  assert.deepEqual(Object.keys(fromB.inputRequests), ["city"]);
  // The first answer now exists only in the state that `b` sealed.
  for (const replica of ["a", "b"]) {
    const [plan, , renderedBy] = texts(await peer.result("prompts/get", retry(params, fromB)));
    assert.deepEqual([plan, renderedBy], ["Ada goes to Oslo.", replica]);
  }
});

test("a subscription streams through, and ends gracefully with its replica", async (t) => {
  const { replicas, connect } = await deploy(t);
  for (const replica of [replicas.a, replicas.b]) {
    const [peer, notifications] = [connect(), { promptsListChanged: true }];
    const subscription = peer.result("subscriptions/listen", { notifications });
    await peer.heard("notifications/subscriptions/acknowledged");
    await new HttpPeer(STATELESS, replica.url).result("prompts/get", { name: "publish" });
    await peer.heard("notifications/prompts/list_changed");
    replica.kill("SIGTERM");
    assert.equal((await subscription).resultType, "complete");
    assert.equal(await replica.ended, 0);
  }
});

/** A peer with a session of its own. */
async function shakeHands(peer) {
  const [protocolVersion, { capabilities }] = [peer.revision, peer];
  await peer.result("initialize", { protocolVersion, capabilities, clientInfo: { name: "t", version: "1" } });
  return peer;
}

test("a session's answers and cancellations reach the replica that holds its request", async (t) => {
  const { replicas, connect } = await deploy(t);
  const used = new Set();
  for (let sessions = 0; sessions < 8 || used.size < 2; sessions++) {
    const peer = await shakeHands(connect("2025-11-25"));
    const [plan, , replica] = texts(await peer.result("prompts/get", { name: "trip" }));
    assert.equal(plan, "Ada goes to Oslo.");
    used.add(replica);

    const direct = new HttpPeer(STATELESS, replicas[replica].url);
    const stalled = async () => texts(await direct.result("prompts/get", { name: "stalled" }))[0];
    const stall = peer.message("prompts/get", { name: "stall" });
    const ended = peer.exchange(stall);
    await until("the prompt to start", async () => (await stalled()) === "1");
    if (sessions % 2) assert.equal(await peer.end(), 200);
    else await peer.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: stall.id } });
    await ended;
    assert.equal(await stalled(), "0");
  }
});

test("a session outlives its replica", async (t) => {
  const { replicas, connect } = await deploy(t);
  const peer = await shakeHands(connect("2025-11-25"));
  const first = await ask(peer);
  await peer.listen();
  await peer.result("prompts/get", { name: "publish" });
  await peer.heard("notifications/prompts/list_changed");
  replicas[first].kill("SIGTERM");
  await peer.closed;
  assert.equal(await replicas[first].ended, 0);

  const [plan, , second] = texts(await peer.result("prompts/get", { name: "trip" }));
  assert.equal(plan, "Ada goes to Oslo.");
  assert.notEqual(second, first);
});

test("a request that outlasts the balancer's timeout does not run a second time", async (t) => {
  const shorten = (config) => config.replace("proxy_read_timeout 75s", "proxy_read_timeout 2s");
  const { replicas, connect } = await deploy(t, shorten);
  await assert.rejects(connect().call("prompts/get", { name: "stall" }), /HTTP 504/);
  const runs = () => (replicas.a.log + replicas.b.log).match(/stalling/g);
  assert.equal((await until("the prompt's line in the log", runs)).length, 1);
});

test("a large argument passes, and the replicas see the caller's Host", async (t) => {
  const peer = (await deploy(t)).connect();
  await ask(peer, "x".repeat(3 << 20));
  peer.headers = { host: "mcp.example.com:8443", origin: "https://mcp.example.com:8443" };
  await ask(peer);
  peer.headers = { host: "other.example.com" };
  await peer.call("prompts/list");
  assert.equal(peer.status, 403);
});

test("a stopping replica finishes its own requests, so that none runs twice", async (t) => {
  const { replicas, connect } = await deploy(t);
  const peer = connect();
  const params = { name: "wait", arguments: { milliseconds: 500 }, _meta: { progressToken: 1 } };
  const result = peer.result("prompts/get", params);
  await peer.heard("notifications/progress");
  replicas.a.kill("SIGTERM");
  assert.equal(texts(await result)[0], "a");
  assert.equal(await replicas.a.ended, 0);
});

test("restarting each replica in turn under load loses no request", async (t) => {
  const { replicas, connect } = await deploy(t);
  const [answered, lost] = [{ a: 0, b: 0 }, []];
  let isLoading = true;
  // Half of the callers wait in the prompt, so that requests are in flight at each stop.
  const callers = Array.from({ length: 16 }, async (_, caller) => {
    const peer = connect(caller % 4 < 2 ? STATELESS : "2025-11-25");
    for (let n = 0; isLoading && n < 100_000; n++) {
      await ask(peer, `${caller}/${n}`, caller % 2 ? 25 : 0).then(
        (replica) => answered[replica]++,
        (error) => lost.push(error.message),
      );
    }
  });
  const serves = (name, goal = answered[name] + 100) =>
    until(`requests on ${name}`, () => answered[name] >= goal);
  try {
    for (const [name, other] of ["ab", "ba", "ab", "ba"]) {
      await serves(name);
      replicas[name].kill("SIGTERM");
      assert.equal(await replicas[name].ended, 0);
      await serves(other);
      replicas[name] = await startReplica(t, name, replicas[name].port);
      await serves(name);
    }
  } finally {
    isLoading = false;
    await Promise.all(callers);
  }
  assert.deepEqual(lost, []);
  t.diagnostic(`${answered.a + answered.b} requests answered across 4 restarts`);
});
