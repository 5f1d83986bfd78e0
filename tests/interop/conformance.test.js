// The official conformance suite on examples/conformance.rs.
//
// conformance.json lists, for each revision and scenario, the checks that must pass. A check that
// is missing fails the test, and so does any other in those scenarios that does not pass.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import EXPECTED from "./conformance.json" with { type: "json" };
import { CONFORMANCE, run, scratch, startHttp, tool } from "./support/processes.js";

/** Single checks of what the library lacks: resources, and choices with titles in a form. */
const LEFT_OUT = /^sep-2549-resources-|^elicitation-sep1330-(titled|legacy)-/;
/** The suite gives some replies half a second, which a busy machine can miss. */
const ATTEMPTS = 3;

/** Each scenario's checks. */
async function runSuite(t, revision) {
  const [{ url }, folder] = [await startHttp(t, CONFORMANCE), scratch(t)];
  const args = ["server", "--url", url, "--requirements", revision, "--output-dir", folder];
  // Its exit status also counts the scenarios that are not expected to pass.
  const { stderr } = await run(tool("conformance"), args);
  const results = readdirSync(folder).map((entry) => [
    entry.match(/^server-(.+)-\d{4}-\d\d-\d\dT/)[1],
    JSON.parse(readFileSync(join(folder, entry, "checks.json"))),
  ]);
  assert(results.length > 0, stderr);
  return Object.fromEntries(results);
}

function problems(expected, results) {
  return Object.entries(expected).flatMap(([scenario, ids]) => {
    const checks = results[scenario] ?? [];
    const hasPassed = (id) => checks.some((check) => check.id === id && check.status === "SUCCESS");
    const isBad = ({ id, status }) => !["SUCCESS", "INFO"].includes(status) && !LEFT_OUT.test(id);
    return [
      ...ids.filter((id) => !hasPassed(id)).map((id) => `${scenario}: ${id} did not pass`),
      ...checks.filter(isBad).map((check) => `${scenario}: ${check.id}: ${check.errorMessage}`),
    ];
  });
}

for (const [revision, expected] of Object.entries(EXPECTED)) {
  test(`${Object.keys(expected).length} conformance scenarios of ${revision} pass`, async (t) => {
    for (let attempt = 1; ; attempt++) {
      const found = problems(expected, await runSuite(t, revision));
      if (found.length === 0) return;
      assert(attempt < ATTEMPTS, found.join("\n"));
      t.diagnostic(`attempt ${attempt}: ${found.join("; ")}`);
    }
  });
}
