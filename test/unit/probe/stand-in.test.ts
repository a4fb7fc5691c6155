import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { MAX_BODY_BYTES, startStandIn } from "../../../src/probe/stand-in.js";

async function start(script = () => ({ text: "ok" })) {
  const standIn = await startStandIn(script);
  onTestFinished(() => standIn.close());
  return standIn;
}

const post = (standIn, path, body = "{}", headers = {}) => fetch(standIn.url + path, { method: "POST", body, headers });

async function events(standIn, path) {
  const response = await post(standIn, path);
  expect(response.headers.get("content-type")).toBe("text/event-stream");
  const frames = [...(await response.text()).matchAll(/event: (.*)\ndata: (.*)\n\n/g)];
  const data = frames.map((frame) => JSON.parse(frame[2]));
  expect(frames.map((frame) => frame[1])).toEqual(data.map(({ type }) => type));
  return data;
}

test("requests are recorded in order, without their headers or query", async () => {
  const standIn = await start();
  await post(standIn, "/v1/messages?beta=true", '{ "system": "안녕" }', { "x-api-key": "secret" });
  await post(standIn, "/v1/responses", '{"input":[]}', { authorization: "Bearer secret" });
  expect(standIn.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(standIn.requests).toEqual([
    { protocol: "anthropic-messages", raw: '{ "system": "안녕" }', body: { system: "안녕" } },
    { protocol: "openai-responses", raw: '{"input":[]}', body: { input: [] } },
  ]);
});

test("a text reply is streamed in the protocol of the request", async () => {
  const standIn = await start(async ({ protocol }) => ({ text: `in\n\n${protocol}` }));
  expect(await events(standIn, "/v1/messages")).toMatchObject([
    { type: "message_start", message: { role: "assistant" } },
    { type: "content_block_start", content_block: { type: "text" } },
    { type: "content_block_delta", delta: { type: "text_delta", text: "in\n\nanthropic-messages" } },
    { type: "content_block_stop" },
    { type: "message_delta", delta: { stop_reason: "end_turn" } },
    { type: "message_stop" },
  ]);
  expect(await events(standIn, "/v1/responses")).toMatchObject([
    { type: "response.created" },
    { type: "response.output_item.done", item: { type: "message", content: [{ text: "in\n\nopenai-responses" }] } },
    { type: "response.completed" },
  ]);
});

test("a tool call is streamed in the protocol of the request", async () => {
  const standIn = await start(() => ({ tool: "ping", namespace: "mcp__net", input: { times: 2 } }));
  expect(await events(standIn, "/v1/messages")).toMatchObject([
    { type: "message_start" },
    { type: "content_block_start", content_block: { type: "tool_use", name: "ping" } },
    { type: "content_block_delta", delta: { type: "input_json_delta", partial_json: '{"times":2}' } },
    { type: "content_block_stop" },
    { type: "message_delta", delta: { stop_reason: "tool_use" } },
    { type: "message_stop" },
  ]);
  expect(await events(standIn, "/v1/responses")).toMatchObject([
    { type: "response.created" },
    { item: { type: "function_call", name: "ping", namespace: "mcp__net", arguments: '{"times":2}' } },
    { type: "response.completed" },
  ]);
});

test("a search for deferred tools, and a call that takes text, have their own items in Responses", async () => {
  const replies = [
    { tool: "tool_search", input: { query: "ping" } },
    { tool: "tool_search", namespace: "mcp__net", input: {} },
    { tool: "apply_patch", input: "*** Begin Patch" },
  ];
  const standIn = await start(() => replies.shift());
  const nextItem = async () => (await events(standIn, "/v1/responses"))[1].item;
  expect([await nextItem(), await nextItem(), await nextItem()]).toMatchObject([
    { type: "tool_search_call", execution: "client", arguments: { query: "ping" } },
    { type: "function_call", name: "tool_search", namespace: "mcp__net" },
    { type: "custom_tool_call", name: "apply_patch", input: "*** Begin Patch" },
  ]);
});

test.each([
  [{ text: "one\n\ntwo" }, { text: "one\n\ntwo" }],
  [
    { tool: "ping", input: { times: 2 } },
    { functionCall: { id: expect.any(String), name: "ping", args: { times: 2 } } },
  ],
])("Gemini gets %j as one frame with no event name", async (reply, part) => {
  const standIn = await start(() => reply);
  const response = await post(standIn, "/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse");
  const [, data] = /^data: (.*)\n\n$/.exec(await response.text());
  expect(JSON.parse(data).candidates).toEqual([{ content: { role: "model", parts: [part] }, finishReason: "STOP" }]);
  expect(standIn.requests).toMatchObject([{ protocol: "gemini" }]);
});

test.each([
  ["/v1/messages", (frame) => frame.content_block.id],
  ["/v1/responses", (frame) => frame.item.call_id],
])("each tool call on %s has an id of its own", async (path, idOf) => {
  const standIn = await start(() => ({ tool: "ping", input: {} }));
  const [, first] = await events(standIn, path);
  const [, second] = await events(standIn, path);
  expect(idOf(first)).not.toBe(idOf(second));
});

test.each([
  ["another path", 404, "/v1/messages/count_tokens", { method: "POST", body: "{}" }],
  ["another Gemini method", 404, "/v1beta/models/m:countTokens", { method: "POST", body: "{}" }],
  ["another method", 404, "/v1/messages", { method: "GET" }],
  ["broken JSON", 400, "/v1/messages", { method: "POST", body: "{" }],
  ["null", 400, "/v1/responses", { method: "POST", body: "null" }],
  ["a list", 400, "/v1/responses", { method: "POST", body: "[]" }],
])("%s is refused with %i and not recorded", async (_name, status, path, init) => {
  const standIn = await start();
  expect((await fetch(standIn.url + path, init)).status).toBe(status);
  expect(standIn.requests).toEqual([]);
});

test("a body may reach the limit but not pass it", async () => {
  const standIn = await start();
  expect((await post(standIn, "/v1/messages", "{}".padEnd(MAX_BODY_BYTES + 1))).status).toBe(413);
  expect((await post(standIn, "/v1/messages", "{}".padEnd(MAX_BODY_BYTES))).status).toBe(200);
  expect(standIn.requests.map(({ raw }) => raw.length)).toEqual([MAX_BODY_BYTES]);
});

test("a script that throws fails the request, and close rejects with its error", async () => {
  const error = new Error("no line for this request");
  const standIn = await startStandIn(() => {
    throw error;
  });
  expect((await post(standIn, "/v1/messages")).status).toBe(400);
  await expect(standIn.close()).rejects.toBe(error);
  expect(standIn.requests).toHaveLength(1);
});

test("a host that hangs up while sending is not a failure", async () => {
  const standIn = await startStandIn(() => ({ text: "ok" }));
  const headers = { "content-length": 100, expect: "100-continue" };
  const request = httpRequest(`${standIn.url}/v1/messages`, { method: "POST", headers });
  await once(request, "continue");
  await once(request.destroy(), "error");
  expect((await post(standIn, "/v1/messages")).status).toBe(200);
  await expect(standIn.close()).resolves.toBeUndefined();
});

test("close ends a request that is still waiting for the script", async () => {
  let scriptStarted: () => void;
  const started = new Promise((resolve) => {
    scriptStarted = resolve;
  });
  const standIn = await startStandIn(() => new Promise(() => scriptStarted()));
  const dropped = expect(post(standIn, "/v1/messages")).rejects.toThrow("fetch failed");
  await started;
  await standIn.close();
  await dropped;
});
