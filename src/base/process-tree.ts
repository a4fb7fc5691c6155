import { type ChildProcess, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** The user's own PATH may lead into a repository. */
export const SYSTEM_PATH = "/usr/bin:/bin:/run/current-system/sw/bin";

export const isAlive = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

/** With `root` itself. */
export function descendants(root: number): number[] {
  const options = { encoding: "utf8", timeout: 2000, env: { PATH: SYSTEM_PATH } } as const;
  const table = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], options).stdout ?? "";
  const rows = table.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  for (const member of family) for (const [pid, parent] of rows) if (pid && parent === member) family.add(pid);
  return [...family];
}

function signalAll(targets: number[], signal: NodeJS.Signals): void {
  for (const target of targets) {
    try {
      process.kill(target, signal);
    } catch {
      // It has ended already, or runs as another user.
    }
  }
}

/** For a living child that was started `detached`. Its group holds orphans too, and its descendants may lead others. */
export function killTree(root: number): void {
  if (process.platform === "win32")
    spawnSync(`${process.env.SystemRoot}\\System32\\taskkill.exe`, ["/pid", String(root), "/t", "/f"]);
  else kill(descendants(root));
}

const kill = (family: number[]): void => signalAll([...family.map((pid) => -pid), ...family], "SIGKILL");

/**
 * As `killTree`, but the child and its descendants are asked first, and have until `done`, or `graceMs` at most. Of a
 * child that has ended, only its group can still be found.
 */
export async function endTree(child: ChildProcess, done: Promise<unknown>, graceMs: number): Promise<void> {
  const { pid } = child;
  if (!pid) return;
  if (process.platform === "win32") return isAlive(child) ? killTree(pid) : undefined;
  if (!isAlive(child)) return signalAll([-pid], "SIGKILL");
  const family = descendants(pid);
  // By group alone, since to many programs a second signal means that they are not to clean up.
  const groups = family.map((member) => -member);
  signalAll(groups, "SIGTERM");
  await Promise.race([done, sleep(graceMs, undefined, { ref: false })]);
  kill(family);
}
