// Starting the servers under test, and ending each with the test that started it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const ROOT = resolve(import.meta.dirname, "../../..");
const BUILT = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");

export const REVIEW = join(BUILT, "examples/review");
export const CONFORMANCE = join(BUILT, "examples/conformance");
export const FIXTURE = join(BUILT, "interop-server");
export const PROGRAM = join(BUILT, "mcp-prompt");

/** Far more than anything needs, so that a loaded machine passes. */
export const PATIENCE = 60_000;

/** The first truthy value that `check` gives. */
export async function until(what, check) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(5)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "mcp-prompt-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `log` gathers the child's stderr, and `ended` gives its exit status or signal. */
export function start(t, program, args = [], { env, killSignal = "SIGKILL" } = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  child.log = "";
  child.stderr.on("data", (text) => (child.log += text));
  child.ended = once(child, "close").then(([status, signal]) => status ?? signal);
  t.after(async () => {
    child.kill(killSignal);
    await child.ended;
  });
  return child;
}

/** Waits for `pattern` in the child's stderr. */
export function logged(child, pattern) {
  return until(`${pattern} from ${child.spawnfile}`, () => {
    if (child.exitCode !== null) throw new Error(`${child.spawnfile} ended: ${child.log}`);
    return child.log.match(pattern);
  });
}

/** Adds the `url` and `port` on which the child listens. */
export async function startHttp(t, program, { port = 0, env, args = [] } = {}) {
  const child = start(t, program, [...args, "--http", `127.0.0.1:${port}`], { env });
  const [url, bound] = await logged(child, /http:\/\/127\.0\.0\.1:(\d+)\/mcp/);
  return Object.assign(child, { url, port: Number(bound) });
}

/** Runs a program to its end. */
export function run(program, args, options) {
  return new Promise((resolve) => {
    const settings = { timeout: 3 * PATIENCE, maxBuffer: 64 << 20, ...options };
    const child = execFile(program, args, settings, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.end();
  });
}

/** The path of a program from package.json. */
export function tool(name) {
  return resolve(import.meta.dirname, "../node_modules/.bin", name);
}
