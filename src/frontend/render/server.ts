import { once } from "node:events";
import { get } from "node:http";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findOnPath } from "../../base/environment.js";
import { UserError } from "../../base/errors.js";
import { ancestors } from "../../base/paths.js";
import { LONGEST_TIMER_MS } from "../../base/timers.js";
import type { Workspace } from "../../config/workspace.js";
import { type Permit, withPermit } from "../../permits/with-permit.js";
import { listenOnLoopback } from "../../preview/loopback.js";
import { serveFolder } from "../../preview/serve-folder.js";
import { runShell } from "../../shell/run-shell.js";
import { excerptOf, outputKeeper } from "../../verify/output.js";
import type { App } from "./find-app.js";
import { ALREADY_RUNNING, SERVER_ENV } from "./frameworks.js";

const HOST = "127.0.0.1";
const POLL_MS = 100;

export interface Server {
  origin: string;
  /** The address that a browser opens for a route. */
  urlOf(route: string): string;
  /** Also aborts when the server ends. */
  signal: AbortSignal;
}

interface Serving {
  workspace: Workspace;
  app: App;
  /** The route that is asked for until the server answers. */
  firstRoute: string;
  signal: AbortSignal;
  /** Called once, when a command has ended, with the last that it printed. */
  onEnded(output: string): void;
}

const binFolders = ({ project }: Workspace, { folder }: App): string[] =>
  ancestors(folder, project.repositoryRoot).map((place) => join(place, "node_modules/.bin"));

/** Throws unless the framework is installed in the project. One on the user's PATH would be of another version. */
export function requireInstalled(workspace: Workspace, app: App): void {
  const [program] = app.framework?.start.split(" ") ?? [];
  const env = { ...workspace.env, PATH: binFolders(workspace, app).join(delimiter) };
  if (!program || app.name !== app.framework?.name || findOnPath(program, env)) return;
  throw new UserError("APP_NOT_INSTALLED", `${app.name} is not in the app's node_modules`, {
    path: app.folder,
    hint: "Install its dependencies, as with `npm install`. Under Yarn's Plug'n'Play, set frontend.command.",
  });
}

async function freePort(): Promise<number> {
  const holder = createServer();
  const port = await listenOnLoopback(holder);
  await once(holder.close(), "close");
  return port;
}

/** Nuxt says 503 until it has built. */
function answers(url: string, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    get(new URL(url), { agent: false, signal, headers: { accept: "text/html" } }, (response) => {
      resolve(response.statusCode !== 503);
      response.on("error", () => undefined).resume();
    }).on("error", () => resolve(false));
  });
}

async function awaitAnswer(url: string, seconds: number, signal: AbortSignal): Promise<void> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), seconds * 1000);
  const stop = AbortSignal.any([signal, late.signal]);
  while (!stop.aborted && !(await answers(url, stop))) await sleep(POLL_MS);
  clearTimeout(timer);
  signal.throwIfAborted();
  if (!late.signal.aborted) return;
  throw new UserError("APP_SILENT", `The server did not answer at ${url} within ${seconds} s`, {
    hint: "It must serve plain HTTP on $HOST and $PORT. If it is only slow, raise frontend.timeoutSeconds.",
  });
}

/** A server repeats its error for every request, each time with a trace of its own code. */
export function gistOf(output: string): string {
  const lines = output.split("\n").filter((line) => !/^\s+at .*(node_modules|node:)/.test(line));
  return excerptOf([...new Set(lines)].join("\n"));
}

function exited(how: string, output: string): UserError {
  if (ALREADY_RUNNING.test(output)) {
    const hint = "Stop it, then run `kitbag frontend render`, which captures only a server of its own.";
    return new UserError("APP_BUSY", "The framework allows one dev server for this app, and one is running", {
      hint,
    });
  }
  const hint = "It must stay in the foreground until kitbag ends it.";
  return new UserError("APP_EXITED", `The server ${how}`, {
    hint: output.trim() ? `Its output says why. ${hint}` : hint,
  });
}

async function withCommand<T>(
  { workspace, app, firstRoute, signal, onEnded }: Serving,
  { command, permit }: { command: string; permit: Permit },
  work: (server: Server) => Promise<T>,
): Promise<T> {
  const port = await freePort();
  const origin = `http://${HOST}:${port}`;
  const PATH = [...binFolders(workspace, app), workspace.env.PATH ?? workspace.env.Path]
    .filter(Boolean)
    .join(delimiter);
  const [keeper, decoder, over] = [outputKeeper(), new TextDecoder(), new AbortController()];
  const stop = AbortSignal.any([signal, over.signal]);
  const ended = runShell({
    command: `exec 2>&1; ${command}`,
    label: "server",
    args: [],
    cwd: app.folder,
    env: { ...workspace.env, ...SERVER_ENV, ...permit.env, PATH, HOST, PORT: String(port) },
    timeoutSeconds: Math.floor(LONGEST_TIMER_MS / 1000),
    signal: stop,
    onStart: permit.watch,
    onStdout: (bytes) => keeper.add(decoder.decode(bytes, { stream: true })),
    onStderr: keeper.add,
  }).then(
    ({ how }) => over.abort(exited(how, keeper.text())),
    (error) => over.abort(error),
  );
  try {
    await awaitAnswer(origin + firstRoute, workspace.settings["frontend.timeoutSeconds"], stop);
    const result = await work({ origin, urlOf: (route) => origin + route, signal: stop });
    stop.throwIfAborted();
    return result;
  } finally {
    over.abort();
    await ended;
    onEnded(keeper.text());
  }
}

/** Serves the app on a free loopback port while `work` runs. Whatever happens, all that was started has ended afterwards. */
export async function withServer<T>(serving: Serving, work: (server: Server) => Promise<T>): Promise<T> {
  const { workspace, app, signal } = serving;
  const { command } = app;
  if (command !== undefined) {
    const waiting = { signal, onWait: workspace.onProgress };
    return withPermit(workspace, command, waiting, (permit) => withCommand(serving, { command, permit }, work));
  }
  const { url, close } = await serveFolder(app.folder);
  return work({ origin: new URL(url).origin, urlOf: (route) => url + route.slice(1), signal }).finally(close);
}
