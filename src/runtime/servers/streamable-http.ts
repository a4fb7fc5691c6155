import type { IncomingMessage } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Transport } from "./bridge.js";
import { type HostSide, isRequest, type Line, parseLine } from "./host-side.js";
import { Problem } from "./problem.js";
import { call, isEventStream, isOk, type Remote, readEvents, refusal } from "./remote.js";

const RETRY_MS = 1000;
const MAX_RETRY_MS = 60_000;
const INITIALIZED = JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" });

/** The headers that say which session a message is part of. */
type Session = { "mcp-session-id"?: string; "mcp-protocol-version"?: string };

/** Where a stream stopped, and how long the server wants us to wait before going on from there. */
type Position = { lastId?: string; retryMs: number };

/** The revisions without a handshake name their version in each request, and repeat parts of it as headers. */
function statelessHeaders({ method, params }: Line): Record<string, string> {
  const version = params?._meta?.["io.modelcontextprotocol/protocolVersion"];
  if (typeof version !== "string" || !method) return {};
  const name = method === "resources/read" ? params?.uri : params?.name;
  const encoded = (text: string): string =>
    /^(?!=\?)[!-~]+$/.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
  return {
    "mcp-protocol-version": version,
    "mcp-method": method,
    ...(typeof name === "string" && { "mcp-name": encoded(name) }),
  };
}

/** Each message is a POST, answered by JSON or by a stream. A GET stream brings what the server says unasked. */
export function httpTransport(remote: Remote, host: HostSide): Transport {
  let session: Session = {};
  let handshake: Line | undefined;
  let renewal: { of: Session; done: Promise<void> } | undefined;

  const post = (body: string, headers: Record<string, string>): Promise<IncomingMessage> =>
    call(remote, { method: "POST", body, headers: { accept: "application/json, text/event-stream", ...headers } });

  function resume({ lastId }: Position): Promise<IncomingMessage> {
    const headers = { accept: "text/event-stream", ...session, ...(lastId && { "last-event-id": lastId }) };
    return call(remote, { method: "GET", headers });
  }

  /** Passes the stream's messages on, and resolves at the answer to `request` or else when the stream is over. */
  function follow(response: IncomingMessage, position: Position, request?: Line): Promise<Line | undefined> {
    return new Promise((resolve) => {
      const over = (): void => resolve(undefined);
      readEvents(response, {
        onRetry(ms) {
          position.retryMs = ms;
        },
        onEvent({ id, event = "message", data }) {
          position.lastId = id ?? position.lastId;
          const line = event === "message" && parseLine(data);
          if (!line) return;
          if (request && line.method === undefined && line.id === request.id) resolve(line);
          else host.deliver(line);
        },
      }).then(over, over);
    });
  }

  async function answerTo(request: Line, response: IncomingMessage): Promise<Line> {
    if (!isEventStream(response)) {
      const line = parseLine(await readText(response));
      if (line?.id === request.id && line) return line;
      if (line?.error)
        return { ...line, id: request.id, text: JSON.stringify({ jsonrpc: "2.0", id: request.id, error: line.error }) };
      throw isOk(response) ? new Problem("the server's answer is no JSON-RPC message") : refusal(response);
    }
    const position: Position = { retryMs: RETRY_MS };
    let answer = await follow(response, position, request);
    while (!answer && position.lastId && host.awaits(request)) {
      await sleep(position.retryMs);
      const rest = await resume(position);
      if (!isEventStream(rest)) throw refusal(rest);
      answer = await follow(rest, position, request);
    }
    if (!answer) throw new Problem("the server closed the stream before it answered");
    return answer;
  }

  async function initialize(request: Line): Promise<Line> {
    const response = await post(request.text, {});
    const id = response.headers["mcp-session-id"];
    const answer = await answerTo(request, response);
    const version = answer.result?.protocolVersion;
    if (typeof version === "string") {
      handshake = request;
      session = { ...(typeof id === "string" && { "mcp-session-id": id }), "mcp-protocol-version": version };
    }
    return answer;
  }

  /** For as long as this session lasts. A server need not offer the stream, so a refusal ends it quietly. */
  async function listen(own: Session): Promise<void> {
    const position: Position = { retryMs: RETRY_MS };
    let failures = 0;
    while (session === own) {
      const response = await resume(position).catch(() => undefined);
      if (response && !isEventStream(response)) return void response.resume();
      if (response) await follow(response, position);
      failures = response ? 0 : failures + 1;
      await sleep(Math.max(position.retryMs, Math.min(RETRY_MS * 2 ** failures, MAX_RETRY_MS)));
    }
  }

  /** The host cannot know that a session expired, so the handshake is repeated for it, once for all who noticed. */
  function renew(expired: Session, request: Line): Promise<void> {
    const repeat = async (): Promise<void> => {
      if ((await initialize(request)).error) throw new Problem("the session expired, and the server refused a new one");
      (await post(INITIALIZED, session)).resume();
      void listen(session);
    };
    if (renewal?.of !== expired) {
      const done = repeat().catch((error) => {
        renewal = undefined;
        throw error;
      });
      renewal = { of: expired, done };
    }
    return renewal.done;
  }

  return {
    async send(line) {
      if (line.method === "initialize") return host.deliver(await initialize(line));
      const used = session;
      let response = await post(line.text, { ...used, ...statelessHeaders(line) });
      if (response.statusCode === 404 && used["mcp-session-id"] && handshake && isRequest(line)) {
        response.resume();
        await renew(used, handshake);
        response = await post(line.text, session);
      }
      if (isRequest(line)) return host.deliver(await answerTo(line, response));
      if (!isOk(response)) throw refusal(response);
      response.resume();
      if (line.method === "notifications/initialized") void listen(session);
    },
    async close() {
      if (session["mcp-session-id"]) await call(remote, { method: "DELETE", headers: session });
    },
  };
}
