// biome-ignore-all lint/suspicious/noTemplateCurlyInString: catalogs write variables this way
import { expect, test, vi } from "vitest";
import { openStream, reportsIn, sendEvent, startRemoteServer } from "../../support/mcp-servers.js";
import { remote } from "../hosts/server-support.js";
import { CLEAN_END, failure, launch } from "./launcher.js";

const PATHS = { http: "/mcp", sse: "/sse" };
const TYPES = Object.keys(PATHS);
const SEEN = { query: { key: "quince" }, headers: { "x-seen": "quince" } };

async function bridged(type, intercept) {
  const server = await startRemoteServer(intercept);
  const fields = { type, url: `\${ORIGIN}${PATHS[type]}?key=\${KEY}`, headers: { "X-Seen": "${KEY}" } };
  return { server, ...launch(remote(fields), { env: { ORIGIN: server.url, KEY: "quince" } }) };
}

const errorOf = (id, text) => ({ jsonrpc: "2.0", id, error: { code: -32603, message: `MCP server db: ${text}` } });
const isCall = ({ message }) => message.method === "tools/call";
const seenIn = (reply) => reportsIn(JSON.stringify(reply))[0];
const OTHER_ORIGIN = "the server points to another origin, to which nothing is sent";

test.each(TYPES)("%s: a tool sees the values, even when all is sent at once and the input ends", async (type) => {
  const { send, next, end } = await bridged(type);
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-11-25" } });
  send({ method: "notifications/initialized" });
  send({ id: "two", method: "tools/call" });
  const ended = end();
  expect(await next()).toMatchObject({ id: 1, result: { serverInfo: { name: "reporter" } } });
  expect(seenIn(await next())).toEqual(SEEN);
  expect(await ended).toEqual(CLEAN_END);
});

test.each(["input", "signal"])("the session and version go with each request, until the %s ends it", async (how) => {
  const { server, handshake, ask, child, ended } = await bridged("http");
  await handshake();
  await ask("ping");
  await vi.waitUntil(() => server.requests.length === 4, 10_000);
  if (how === "input") child.stdin.end();
  else child.kill();
  expect(await ended).toEqual(CLEAN_END);
  const [first, ...rest] = server.requests.map(({ method, headers }) => [
    method,
    headers["mcp-session-id"],
    headers["mcp-protocol-version"],
  ]);
  expect(first).toEqual(["POST", undefined, undefined]);
  expect(rest.sort()).toEqual(["DELETE", "GET", "POST", "POST"].map((method) => [method, "session-1", "2025-11-25"]));
});

test("an expired session is renewed once, unseen by the host", async () => {
  const { server, handshake, ask, send, next } = await bridged("http");
  await handshake();
  await ask("ping");
  server.sessions.clear();
  for (const id of ["a", "b"]) send({ id, method: "tools/call" });
  expect([await next(), await next()].map(seenIn)).toEqual([SEEN, SEEN]);
  expect([...server.sessions]).toEqual(["session-2"]);
});

test("a slow call holds up neither other calls nor the server's own questions", async () => {
  let slow = null;
  const { handshake, ask, send, next } = await bridged("http", (request, response) => {
    if (request.message.result) sendEvent(slow, { jsonrpc: "2.0", id: 2, result: request.message.result });
    if (!isCall(request)) return false;
    slow = response;
    openStream(response);
    // Each side counts its own ids.
    sendEvent(response, { jsonrpc: "2.0", id: 2, method: "roots/list" });
    return true;
  });
  await handshake();
  expect(await ask("tools/call")).toEqual({ jsonrpc: "2.0", id: 2, method: "roots/list" });
  expect(await ask("ping")).toEqual({ jsonrpc: "2.0", id: 3, result: {} });
  send({ id: 2, result: { roots: [] } });
  expect(await next()).toEqual({ jsonrpc: "2.0", id: 2, result: { roots: [] } });
});

test("what the server says unasked arrives as written, and the stream is taken up where it stopped", async () => {
  const note = (n) => `{"jsonrpc":"2.0","method":"notifications/message","params":{"n":${n}}}`;
  const { handshake, nextLine } = await bridged("http", ({ method, headers }, response) => {
    if (method !== "GET") return false;
    openStream(response);
    return response.end(
      `: hello\r\nid: 7\r\ndata: ${note(headers["last-event-id"] ?? "12345678901234567890")}\r\n\r\n`,
    );
  });
  await handshake();
  expect([await nextLine(), await nextLine()]).toEqual([note("12345678901234567890"), note(7)]);
});

test("an answer is fetched later when the server closes its stream early", async () => {
  const { handshake, ask } = await bridged("http", (request, response) => {
    const isResumed = request.headers["last-event-id"] === "call-1";
    if (!isCall(request) && !isResumed) return false;
    openStream(response);
    if (isResumed) sendEvent(response, { jsonrpc: "2.0", id: 2, result: { late: true } });
    return response.end("id: call-1\nretry: 10\ndata:\n\n");
  });
  await handshake();
  expect(await ask("tools/call")).toMatchObject({ id: 2, result: { late: true } });
});

test("a request of the stateless revision is repeated in headers", async () => {
  const { server, ask } = await bridged("http");
  await ask("tools/call", { name: "café", _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } });
  expect(server.requests[0].headers).toMatchObject({
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": "=?base64?Y2Fmw6k=?=",
  });
});

test.each([
  ["an error page", (response) => response.writeHead(502).end("No /mcp?key=quince"), "the server answered HTTP 502"],
  ["a page that is no JSON", (response) => response.end("<html>"), "the server's answer is no JSON-RPC message"],
  ["a cut connection", (response) => response.destroy(), "ECONNRESET"],
  [
    "an empty stream",
    (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(),
    "the server closed the stream before it answered",
  ],
  [
    "endless redirects",
    (response) => response.writeHead(307, { location: "/mcp" }).end(),
    "the server answered HTTP 307",
  ],
])("%s fails that call alone, and shows no value", async (_, respond, message) => {
  const { handshake, ask, end } = await bridged("http", (request, response) => isCall(request) && respond(response));
  await handshake();
  expect(await ask("tools/call")).toEqual(errorOf(2, message));
  expect(await ask("ping")).toMatchObject({ result: {} });
  expect(await end()).toEqual({ ...failure(message), status: 0 });
});

test("the server's own JSON-RPC error gets the id of its request", async () => {
  const error = { code: -32000, message: "Unsupported version" };
  const { ask } = await bridged("http", (_, response) =>
    response.writeHead(400).end(JSON.stringify({ jsonrpc: "2.0", id: null, error })),
  );
  expect(await ask("initialize")).toEqual({ jsonrpc: "2.0", id: 1, error });
});

test.each(TYPES)("%s: a refusal or a closed port is the answer to the first request", async (type) => {
  const refused = await bridged(type, (_, response) => response.writeHead(401).end());
  const hint = "check its headers, since the launcher cannot sign in with OAuth";
  expect(await refused.ask("initialize")).toEqual(errorOf(1, `the server answered HTTP 401; ${hint}`));
  const closed = await bridged(type);
  closed.server.close();
  expect(await closed.ask("initialize")).toEqual(errorOf(1, "ECONNREFUSED"));
});

test.each(TYPES)("%s: a redirect is followed within the origin, and never out of it", async (type) => {
  const other = await startRemoteServer();
  const redirect = (response, location) => response.writeHead(307, { location }).end();
  const leaving = await bridged(type, (_, response) => redirect(response, other.url + PATHS[type]));
  expect(await leaving.ask("initialize")).toEqual(errorOf(1, OTHER_ORIGIN));
  expect(other.requests).toEqual([]);

  const home = await startRemoteServer(({ path }, response) => path === "/old" && redirect(response, PATHS[type]));
  expect(await launch(remote({ type, url: `${home.url}/old` })).handshake()).toHaveProperty("result");
});

test("sse: an endpoint on another origin gets nothing", async () => {
  const other = await startRemoteServer();
  const { ask } = await bridged("sse", (_, response) => {
    openStream(response);
    response.write(`event: endpoint\ndata: ${other.url}/messages\n\n`);
    return true;
  });
  expect(await ask("initialize")).toEqual(errorOf(1, OTHER_ORIGIN));
  expect(other.requests).toEqual([]);
});

test("sse: when the stream ends, open calls fail and the launcher exits", async () => {
  let stream = null;
  const { handshake, ask, ended } = await bridged("sse", (request, response) => {
    if (request.method === "GET") stream = response;
    return isCall(request) && response.end() && stream.end();
  });
  await handshake();
  expect(await ask("tools/call")).toEqual(errorOf(2, "the server closed the connection"));
  expect(await ended).toMatchObject({ status: 1 });
});

test.each([
  [{}, "set ADDRESS, KEY in the environment, then restart the agent"],
  [{ ADDRESS: "quince", KEY: "" }, "its URL is no HTTP address"],
  [{ KEY: "quince\n" }, "the header X-Key holds a line break, or another character that HTTP forbids"],
])("unusable values stop the launcher, and are not shown: %j", async (values, message) => {
  const env = "KEY" in values ? { ADDRESS: (await startRemoteServer()).url, ...values } : {};
  const { ended } = launch(remote({ url: "${ADDRESS}", headers: { "X-Key": "${KEY}" } }), { env });
  expect(await ended).toEqual(failure(message));
});
