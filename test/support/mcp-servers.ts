import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { answer } from "./mcp/answer.mjs";

/** Run it with `node`. Its tool `report` tells its arguments, and its variables that start with `SEEN_`. */
export const STDIO_SERVER = fileURLToPath(new URL("mcp/stdio-server.mjs", import.meta.url));

/** What each call of `report` saw, in order, from any text that holds their results. */
export const reportsIn = (text) =>
  [...text.matchAll(/SEEN:([\w-]+):END/g)].map(([, encoded]) =>
    JSON.parse(Buffer.from(encoded, "base64url").toString()),
  );

export const openStream = (response, headers) =>
  response.writeHead(200, { "content-type": "text/event-stream", ...headers }).flushHeaders();

export const sendEvent = (response, message) => response.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);

/**
 * Serves streamable HTTP at `/mcp` and SSE at `/sse`, on loopback, until the test ends. Its tool `report` tells the
 * URL's query and the headers `authorization` and `x-seen*`. `intercept` sees each request first, and returns
 * something truthy to take it over.
 */
export async function startRemoteServer(intercept = () => false) {
  const requests = [];
  const sessions = new Set();
  const streams = [];
  let sessionCount = 0;

  const seenIn = ({ headers }, url) => ({
    query: Object.fromEntries(url.searchParams),
    headers: Object.fromEntries(Object.entries(headers).filter(([name]) => /^(authorization$|x-seen)/.test(name))),
  });

  const routes = {
    "POST /mcp"(request, response, url) {
      const isNew = request.message.method === "initialize";
      const session = isNew ? `session-${++sessionCount}` : request.headers["mcp-session-id"];
      if (isNew) sessions.add(session);
      if (!sessions.has(session)) return response.writeHead(session ? 404 : 400).end();
      const reply = answer(request.message, seenIn(request, url));
      if (!reply) return response.writeHead(202).end();
      // Clients must take both forms of answer.
      if (request.message.method !== "tools/call") {
        response.writeHead(200, { "content-type": "application/json", "mcp-session-id": session });
        return response.end(JSON.stringify(reply, null, 2));
      }
      openStream(response);
      sendEvent(response, reply);
      response.end();
    },
    "DELETE /mcp"({ headers }, response) {
      response.writeHead(sessions.delete(headers["mcp-session-id"]) ? 200 : 404).end();
    },
    "GET /sse"(_, response, url) {
      openStream(response);
      response.write(`event: endpoint\ndata: /messages?stream=${streams.push({ response, url }) - 1}\n\n`);
    },
    "POST /messages"(request, response, url) {
      const stream = streams[url.searchParams.get("stream")];
      const reply = answer(request.message, seenIn(request, stream.url));
      response.writeHead(202).end();
      if (reply) sendEvent(stream.response, reply);
    },
  };

  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url, "http://127.0.0.1");
    const body = await readText(incoming);
    const { method, headers } = incoming;
    const request = { method, path: url.pathname, headers, body, message: body ? JSON.parse(body) : {} };
    requests.push(request);
    if (intercept(request, response)) return;
    const route = routes[`${method} ${url.pathname}`];
    if (route) route(request, response, url);
    else response.writeHead(405).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, sessions, close };
}
