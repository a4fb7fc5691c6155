import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { type Environment, findOnPath } from "../base/environment.js";

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  // `start` would need a shell, which reads & and % in an address.
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};
/** An opener that fails does so at once. One that works may last as long as the browser. */
const PATIENCE_MS = 1000;

/** Hands an `http:` or `file:` URL to the user's browser, which outlives kitbag. A failure is a warning. */
export async function openInBrowser(url: string, env: Environment): Promise<Diagnostic[]> {
  const [name, ...args] = OPENERS[process.platform] ?? ["xdg-open"];
  const failed = (why: string): Diagnostic[] => [
    warning("BROWSER_NOT_OPENED", `No browser was opened: ${why}`, { hint: "Open the address yourself." }),
  ];
  const program = findOnPath(name, env);
  if (!program) return failed(`${name} is not on PATH`);
  // Not in the repository, whose files a relative PATH entry would offer to the opener.
  const child = spawn(program, [...args, url], { cwd: dirname(program), env, detached: true, stdio: "ignore" });
  const ended = once(child, "exit").then(
    ([status, signal]) => (status === 0 ? [] : failed(`${name} ended with ${status ?? signal}`)),
    (error: Error) => failed(error.message),
  );
  return Promise.race([ended, sleep(PATIENCE_MS, [], { ref: false })]).finally(() => child.unref());
}
