// The MCP Inspector's command line, on the review example.

import assert from "node:assert/strict";
import { test } from "node:test";

import { texts } from "./support/peer.js";
import { REVIEW, run, scratch, startHttp, tool } from "./support/processes.js";

for (const era of ["modern", "legacy"]) {
  for (const transport of ["stdio", "HTTP"]) {
    test(`the Inspector lists and renders on ${transport}, ${era} era`, async (t) => {
      const target = transport === "stdio" ? REVIEW : (await startHttp(t, REVIEW)).url;
      // Keeps it away from the user's own catalog and keychain.
      const env = { ...process.env, HOME: scratch(t), MCP_INSPECTOR_SECRET_STORE: "memory" };
      const inspect = async (...request) => {
        const args = ["--cli", target, "--protocol-era", era, "--method", ...request];
        const { status, stdout, stderr } = await run(tool("mcp-inspector"), args, { env });
        assert.equal(status, 0, stderr);
        return JSON.parse(stdout);
      };
      const { prompts } = await inspect("prompts/list");
      assert(prompts.some(({ name }) => name === "code_review"));
      const request = ["--prompt-name", "code_review", "--prompt-args", "code=fn main() {}"];
      const [text] = texts(await inspect("prompts/get", ...request, "max_findings=5"));
      assert(text.includes("fn main() {}") && text.includes("at most 5 findings"), text);
    });
  }
}
