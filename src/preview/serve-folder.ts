import { randomBytes } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { toDiagnostic } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { isInside, portableRelative, realLocation, staysBelow } from "../base/paths.js";
import { listenOnLoopback } from "./loopback.js";
import { sendFile } from "./send-file.js";

export interface ServeOptions {
  /** Why a file must not be served, if so. It gets the real path of a regular file inside the folder. */
  objection?: (path: string) => Promise<string | undefined>;
  /** Hears of each request that had the secret, but got no file. */
  onRefused?: (path: string, reason: string) => void;
}

export interface FolderServer {
  /** The folder's address, which holds the secret and ends in a slash. */
  url: string;
  /** Also cuts off what is still being sent. */
  close(): void;
}

const HEADERS = new Map([
  ["cache-control", "no-store"],
  // A browser also sends the cookie when a page from another port of this machine asks.
  ["cross-origin-resource-policy", "same-origin"],
  // The address is the secret, so other sites must not learn it.
  ["referrer-policy", "same-origin"],
  ["x-content-type-options", "nosniff"],
]);
/** Outlasts any server, yet a browser that restores its session does not collect them. */
const COOKIE_SECONDS = 24 * 60 * 60;
const DOT_NAME = /(^|[/\\])\./;
const IS_FOLDER = "it is a folder";

/** The file that a request's path names, or why it gets none. */
async function locate(folder: string, name: string, options: ServeOptions): Promise<{ path: string; reason?: string }> {
  const namesIndex = name === "" || name.endsWith("/");
  const asked = join(folder, namesIndex ? `${name}index.html` : name);
  const refusal = (reason: string) => ({ path: asked, reason });
  if (!staysBelow(name)) return refusal("it is outside the served folder");
  const path = realLocation(asked);
  if (!isInside(folder, path)) return refusal("its link leads outside the served folder");
  if (DOT_NAME.test(name) || DOT_NAME.test(portableRelative(folder, path))) return refusal("it is a dot file");
  const stats = statIfExists(path);
  if (stats?.isDirectory() && !namesIndex) return refusal(IS_FOLDER);
  if (!stats?.isFile()) return refusal("the served folder has no such file");
  return { path, reason: await options.objection?.(path) };
}

/** The decoded path below `base`; undefined for any other address, or a malformed one. */
function nameBelow(base: string, address: string): string | undefined {
  if (!address.startsWith(base)) return undefined;
  try {
    return decodeURIComponent(address.slice(base.length).replace(/\?.*/, ""));
  } catch {
    return undefined;
  }
}

async function answer(
  { folder, url, options }: { folder: string; url: URL; options: ServeOptions },
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const end = (status: number, headers = {}): void => void response.writeHead(status, headers).end();
  const { method, url: address = "", headers } = request;
  response.setHeaders(HEADERS);
  // Another site can point its own name at loopback, but cannot choose this header.
  if (headers.host !== url.host) return end(403);
  if (method !== "GET" && method !== "HEAD") return end(405, { allow: "GET, HEAD" });
  // A built site expects to be at the root, for its routes and for /assets/app.js. So a browser that shows the secret
  // is sent there, and shows it in a cookie from then on. All ports share their cookies, hence the name.
  const cookie = `kitbag-${url.port}=${url.pathname.slice(1, -1)}`;
  const hasSecret = address.startsWith(url.pathname);
  if (hasSecret && headers["sec-fetch-dest"] === "document") {
    return end(302, {
      location: `${url.origin}/${address.slice(url.pathname.length).replace(/^index\.html(?=\?|$)/, "")}`,
      "set-cookie": `${cookie}; Path=/; Max-Age=${COOKIE_SECONDS}; HttpOnly; SameSite=Lax`,
    });
  }
  const name = nameBelow(!hasSecret && headers.cookie?.split("; ").includes(cookie) ? "/" : url.pathname, address);
  if (name === undefined) return end(404);
  try {
    const { path, reason } = await locate(folder, name, options);
    if (!reason) return await sendFile(request, response, path);
    // Sites link to /about for about/index.html, whose own relative addresses need the slash.
    if (reason === IS_FOLDER) return end(302, { location: url.origin + address.replace(/\?|$/, "/$&") });
    options.onRefused?.(path, reason);
  } catch (error) {
    // A player hangs up whenever it seeks.
    if (response.headersSent) return void response.destroy();
    options.onRefused?.(join(folder, name), toDiagnostic(error).message);
  }
  end(404);
}

/**
 * Serves a folder, given by its real path, on a free loopback port and under an unguessable path. It lists no folder,
 * and serves no dot file and nothing that a link or `..` reaches outside.
 */
export async function serveFolder(folder: string, options: ServeOptions = {}): Promise<FolderServer> {
  const server = createServer();
  const url = new URL(`http://127.0.0.1:${await listenOnLoopback(server)}/${randomBytes(16).toString("hex")}/`);
  server.on("request", (request, response) => answer({ folder, url, options }, request, response));
  return { url: url.href, close: () => server.close().closeAllConnections() };
}
