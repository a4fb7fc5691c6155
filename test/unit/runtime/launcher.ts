import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { launcherArgs, launcherFiles } from "../../../src/hosts/server-launcher.js";
import { tempTree, writeTree } from "../../support/tree.js";
import { supportOf } from "../hosts/server-support.js";

const PLACE = { folder: supportOf("codex").folder, homeVariable: "CODEX_HOME" };

/** Delivers the built launcher into an awkward folder, which is both project and home, and starts it from deep inside. */
export function launch(server, { env, scope = "project", carrierMark, replace = {}, around = {} } = {}) {
  const root = join(tempTree(), `it's "here" 100% #1`);
  const folder = join(root, PLACE.folder.project, server.id);
  const files = [...launcherFiles(server, { ...PLACE, carrierMark }, scope)].map(([name, { text }]) => [name, text]);
  writeTree(folder, { ...Object.fromEntries(files), ...replace });
  writeTree(root, { "src/deep/": "", ...around });
  const child = spawn(process.execPath, launcherArgs(server.id, PLACE, scope), {
    cwd: scope === "project" ? join(root, "src/deep") : dirname(root),
    env: { HOME: root, PATH: dirname(process.execPath), ...env },
  });
  onTestFinished(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ended = Promise.all([once(child, "close"), readText(child.stderr)]).then(([[status, signal], stderr]) => ({
    status,
    signal,
    stderr,
  }));

  let lastId = 0;
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const nextLine = async () => (await lines.next()).value;
  const next = async () => JSON.parse(await nextLine());
  const ask = (method, params) => {
    send({ id: ++lastId, method, params });
    return next();
  };
  return {
    child,
    root,
    folder,
    ended,
    send,
    next,
    nextLine,
    ask,
    async handshake() {
      const reply = await ask("initialize", { protocolVersion: "2025-11-25" });
      send({ method: "notifications/initialized" });
      return reply;
    },
    end() {
      child.stdin.end();
      return ended;
    },
  };
}

export const CLEAN_END = { status: 0, signal: null, stderr: "" };
export const failure = (message) => ({ status: 1, signal: null, stderr: `MCP server db: ${message}\n` });
