// The official Python client over HTTP, in both eras.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { FIXTURE, REVIEW, run, startHttp } from "./support/processes.js";

for (const [mode, revision] of [["auto", "2026-07-28"], ["legacy", "2025-11-25"]]) {
  test(`the Python client lists, gets, completes and answers under ${revision}`, async (t) => {
    const urls = [(await startHttp(t, REVIEW)).url, (await startHttp(t, FIXTURE)).url];
    const script = join(import.meta.dirname, "python_client.py");
    const { status, stdout, stderr } = await run("python3", [script, mode, ...urls]);
    assert.equal(status, 0, stderr);
    assert.equal(stdout.trim(), revision);
  });
}
