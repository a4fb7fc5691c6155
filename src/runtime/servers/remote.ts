import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { createParser, type ParserCallbacks } from "eventsource-parser";
import { Problem } from "./problem.js";

const MAX_REDIRECTS = 5;

export interface Remote {
  url: URL;
  headers: Record<string, string>;
}

export function remoteAt(address: string, headers: Record<string, string>): Remote {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) throw new Problem("its URL is no HTTP address");
  const broken = Object.entries(headers).find(([, value]) => /[^\t -~\u0080-\u00ff]/.test(value));
  if (broken) throw new Problem(`the header ${broken[0]} holds a line break, or another character that HTTP forbids`);
  return { url: new URL(address), headers };
}

interface Call {
  method: "GET" | "POST" | "DELETE";
  /** Where the server pointed, if not at the configured URL. */
  url?: URL;
  headers?: Record<string, string>;
  body?: string;
}

/** Resolves at the response's headers. Not `fetch`, which ends a quiet stream or a slow call after five minutes. */
export async function call(remote: Remote, request: Call, redirects = 0): Promise<IncomingMessage> {
  const { method, url = remote.url, body } = request;
  if (url.origin !== remote.url.origin) {
    throw new Problem("the server points to another origin, to which nothing is sent");
  }
  const headers = { ...remote.headers, ...(body && { "content-type": "application/json" }), ...request.headers };
  const send = url.protocol === "https:" ? httpsRequest : httpRequest;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    send(url, { method, headers }, resolve).on("error", reject).end(body);
  });
  const { location } = response.headers;
  const keepsMethod = method === "GET" || response.statusCode === 307 || response.statusCode === 308;
  if (!location || statusClass(response) !== 3 || !keepsMethod || redirects === MAX_REDIRECTS) return response;
  response.resume();
  return call(remote, { ...request, url: new URL(location, url) }, redirects + 1);
}

const statusClass = ({ statusCode = 0 }: IncomingMessage): number => Math.floor(statusCode / 100);

export const isOk = (response: IncomingMessage): boolean => statusClass(response) === 2;

export function isEventStream(response: IncomingMessage): boolean {
  return isOk(response) && /^text\/event-stream/i.test(response.headers["content-type"] ?? "");
}

/** Leaves the body out, since error pages repeat the URL. */
export function refusal(response: IncomingMessage): Problem {
  response.resume();
  const hint = response.statusCode === 401 ? "; check its headers, since the launcher cannot sign in with OAuth" : "";
  return new Problem(`the server answered HTTP ${response.statusCode}${hint}`);
}

/** Resolves when the stream ends, and rejects when it breaks. */
export async function readEvents(response: IncomingMessage, callbacks: ParserCallbacks): Promise<void> {
  const parser = createParser(callbacks);
  for await (const chunk of response.setEncoding("utf8")) parser.feed(chunk);
}
