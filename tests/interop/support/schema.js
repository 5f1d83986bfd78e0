// Checks messages against the most specific definitions in a revision's published schema.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import Ajv07 from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

import { ROOT } from "./processes.js";

/** `.ci/interop` says what it holds. */
const FOLDER = process.env.MCP_SCHEMA_DIR ?? join(ROOT, "../shared/mcp-schema");

const RESULTS = {
  "completion/complete": "CompleteResult",
  initialize: "InitializeResult",
  ping: "EmptyResult",
  "prompts/get": "GetPromptResult",
  "prompts/list": "ListPromptsResult",
  "resources/list": "ListResourcesResult",
  "resources/templates/list": "ListResourceTemplatesResult",
  "server/discover": "DiscoverResult",
  "subscriptions/listen": "SubscriptionsListenResult",
  "tools/call": "CallToolResult",
  "tools/list": "ListToolsResult",
};
const METHODS = {
  "elicitation/create": "ElicitRequest",
  "notifications/cancelled": "CancelledNotification",
  "notifications/progress": "ProgressNotification",
  "notifications/prompts/list_changed": "PromptListChangedNotification",
  "notifications/subscriptions/acknowledged": "SubscriptionsAcknowledgedNotification",
  "notifications/tools/list_changed": "ToolListChangedNotification",
  "roots/list": "ListRootsRequest",
  "sampling/createMessage": "CreateMessageRequest",
};
const ERRORS = {
  [-32700]: "ParseError",
  [-32600]: "InvalidRequestError",
  [-32601]: "MethodNotFoundError",
  [-32602]: "InvalidParamsError",
  [-32603]: "InternalError",
  [-32020]: "HeaderMismatchError",
  [-32021]: "MissingRequiredClientCapabilityError",
  [-32022]: "UnsupportedProtocolVersionError",
};

export class Schema {
  /** The definitions that some message has met. */
  met = new Set();

  constructor(revision) {
    const schema = JSON.parse(readFileSync(join(FOLDER, `${revision}.json`)));
    this.section = schema.$defs ? "$defs" : "definitions";
    this.definitions = schema[this.section];
    const Ajv = schema.$defs ? Ajv2020 : Ajv07;
    this.ajv = addFormats(new Ajv({ allowUnionTypes: true })).addSchema(schema, "mcp");
  }

  /** `methods` gives the method of each request, by id. */
  checkMessage(message, methods) {
    if (Array.isArray(message)) {
      this.#check("JSONRPCBatchResponse", message);
      message.forEach((reply) => this.checkMessage(reply, methods));
    } else if (message.method) {
      this.#check("id" in message ? "JSONRPCRequest" : "JSONRPCNotification", message);
      this.#check(METHODS[message.method], message);
    } else if (message.error) {
      this.#checkError(message);
    } else {
      this.#check(this.#either("JSONRPCResultResponse", "JSONRPCResponse"), message);
      this.#checkResult(message.result, methods.get(message.id));
    }
  }

  #checkResult(result, method) {
    const isQuestion = result.resultType === "input_required";
    this.#check(isQuestion ? "InputRequiredResult" : RESULTS[method], result);
    for (const question of Object.values(result.inputRequests ?? {})) {
      this.#check(METHODS[question.method], question);
    }
    for (const tool of result.tools ?? []) {
      addFormats(new Ajv2020()).compile(tool.inputSchema);
    }
  }

  #checkError(message) {
    const envelope = this.#either("JSONRPCErrorResponse", "JSONRPCError");
    // The older schemas have no form for the reply to a message whose id cannot be read.
    this.#check(envelope, envelope === "JSONRPCError" ? { id: 0, ...message } : message);
    const name = ERRORS[message.error.code];
    if (name in this.definitions) {
      this.#check(name, this.definitions[name].properties.error ? message : message.error);
    }
  }

  #either(newer, older) {
    return newer in this.definitions ? newer : older;
  }

  #check(name, value) {
    assert(name in this.definitions, `this revision has no ${name}: ${JSON.stringify(value)}`);
    const isValid = this.ajv.getSchema(`mcp#/${this.section}/${name}`);
    if (!isValid(value)) {
      assert.fail(`${name}: ${this.ajv.errorsText(isValid.errors)} in ${JSON.stringify(value)}`);
    }
    this.met.add(name);
  }
}
