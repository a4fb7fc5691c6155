import { createRequire } from "node:module";
import { delimiter } from "node:path";
import type { Browser, BrowserType } from "playwright-core";
import { type Diagnostic, warning } from "../../base/diagnostics.js";
import type { Environment } from "../../base/environment.js";
import { UserError } from "../../base/errors.js";
import { SYSTEM_PATH } from "../../base/process-tree.js";
import { withScratch } from "../../base/scratch.js";
import { shorten } from "../../base/text.js";
import type { BrowserTools } from "../../preview/browser-tools.js";
import type { Server } from "./server.js";

const START_MS = 60_000;

/**
 * No name or address resolves but the server's. Unlike intercepting a page's requests, that also holds for redirects,
 * workers, WebSockets and the browser's own traffic. Playwright turns the last off as well, with
 * --disable-background-networking and its like.
 */
function onlyReaching(origin: string): string[] {
  const { host, port } = new URL(origin);
  return [
    `--host-resolver-rules=MAP ${host} ${host}, MAP localhost:${port} ${host}, MAP * ~NOTFOUND`,
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  ];
}

function notStarted(path: string, cause: Error): UserError {
  const said = /\[err\] (.+)/.exec(cause.message)?.[1] ?? cause.message.split("\n")[0] ?? "";
  return new UserError("BROWSER_FAILED", `${path} did not start: ${shorten(said, 300)}`, {
    hint: "In an agent's sandbox, run this outside it. Otherwise set frontend.browser to a browser that works.",
    cause,
  });
}

async function launch({ tools, env, server, diagnostics }: Browsing, scratch: string): Promise<Browser> {
  const { chromium } = createRequire(import.meta.url)(tools.playwright) as { chromium: BrowserType };
  // On Linux the program is a shell script that needs the system's tools.
  const path = process.platform === "linux" && { PATH: [env.PATH, SYSTEM_PATH].filter(Boolean).join(delimiter) };
  // Whatever its profile, it would keep crash reports in ~/.config, and GLib its settings in ~/.cache.
  const outOfHome = { BREAKPAD_DUMP_LOCATION: scratch, GSETTINGS_BACKEND: "memory" };
  const start = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({
      executablePath: tools.browser,
      args: onlyReaching(server.origin),
      env: { ...env, ...path, ...outOfHome },
      chromiumSandbox,
      timeout: START_MS,
      // Playwright's handlers would exit before the server has been ended.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  // Chromium refuses its sandbox to root.
  const sandboxed = process.getuid?.() !== 0;
  return start(sandboxed)
    .catch(async (error: Error) => {
      if (!sandboxed || !/sandboxing failed|no usable sandbox|SUID sandbox|new namespace/i.test(error.message))
        throw error;
      const browser = await start(false);
      const hint =
        "Allow unprivileged user namespaces, or install Chromium's sandbox helper (Debian: chromium-sandbox).";
      diagnostics.push(warning("BROWSER_UNSANDBOXED", "This system gave the browser no sandbox", { hint }));
      return browser;
    })
    .catch((error: Error) => Promise.reject(notStarted(tools.browser, error)));
}

interface Browsing {
  tools: BrowserTools;
  env: Environment;
  server: Pick<Server, "origin" | "signal">;
  diagnostics: Diagnostic[];
}

async function untilClosed<T>(
  browser: Browser,
  signal: AbortSignal,
  work: (browser: Browser) => Promise<T>,
): Promise<T> {
  let closing: Promise<void> | undefined;
  // Closing it is also what ends every wait on a page.
  const close = (): Promise<void> => {
    closing ??= browser.close();
    return closing;
  };
  signal.addEventListener("abort", close);
  try {
    signal.throwIfAborted();
    return await work(browser);
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener("abort", close);
    await close();
  }
}

/** A browser with a new profile, which can reach only the server. It has ended when this settles. */
export function withBrowser<T>(browsing: Browsing, work: (browser: Browser) => Promise<T>): Promise<T> {
  return withScratch(browsing.env, "browser", async (scratch) =>
    untilClosed(await launch(browsing, scratch), browsing.server.signal, work),
  );
}
