// The conformance suite's scenarios for skills, and the Inspector's verification, on the binary.

import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PROGRAM, ROOT, run, scratch, startHttp, tool } from "./support/processes.js";

/** The manual's skill, and under a prefix a copy with CRLF, a binary file and an awkward name. */
function skills(t) {
  const folder = scratch(t);
  const [plain, awkward] = [join(folder, "on-call"), join(folder, "acme/ops/paging")];
  for (const copy of [plain, awkward]) cpSync(join(ROOT, "docs/skills/on-call"), copy, { recursive: true });
  const text = readFileSync(join(plain, "SKILL.md"), "utf8");
  const more = 'name: paging\nmetadata:\n  version: "1.0"';
  writeFileSync(join(awkward, "SKILL.md"), text.replace("name: on-call", more).replaceAll("\n", "\r\n"));
  writeFileSync(join(awkward, "logo.png"), Buffer.from([0x89, 0x50, 0, 0xff]));
  writeFileSync(join(awkward, "references/café #1.md"), "Café.\n");
  return ["--directory", folder];
}

for (const part of ["enumeration", "manifest", "directory"]) {
  const scenario = `sep-2640-skills-${part}`;
  test(`${scenario} has no failure or warning`, async (t) => {
    const [{ url }, folder] = [await startHttp(t, PROGRAM, { args: skills(t) }), scratch(t)];
    const args = ["server", "--url", url, "--scenario", scenario, "--output-dir", folder];
    const { stdout, stderr } = await run(tool("conformance"), args);
    const [result] = readdirSync(folder);
    assert(result, stdout + stderr);
    const checks = JSON.parse(readFileSync(join(folder, result, "checks.json")));
    assert.deepEqual(checks.filter(({ status }) => !["SUCCESS", "INFO"].includes(status)), []);
    assert(checks.some(({ status }) => status === "SUCCESS"));
    t.diagnostic(`${checks.length} checks`);
  });
}

test("the Inspector verifies every skill", async (t) => {
  const { url } = await startHttp(t, PROGRAM, { args: skills(t) });
  // Keeps it away from the user's own catalog and keychain.
  const env = { ...process.env, HOME: scratch(t), MCP_INSPECTOR_SECRET_STORE: "memory" };
  const args = ["--cli", url, "--protocol-era", "modern", "--method", "skills/list", "--verify"];
  const { status, stdout, stderr } = await run(tool("mcp-inspector"), args, { env });
  assert.equal(status, 0, stdout + stderr);
  for (const root of ["on-call", "acme/ops/paging"]) assert(stdout.includes(`skill://${root}/SKILL.md`), stdout);
});
