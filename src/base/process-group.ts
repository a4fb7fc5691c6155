import type { ChildProcess } from "node:child_process";
import { isSystemError } from "./errors.js";

/** For a child that was started `detached`. A group that has ended is no error. */
export function signalGroup({ pid }: Pick<ChildProcess, "pid">, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(process.platform === "win32" ? pid : -pid, signal);
  } catch (error) {
    if (!isSystemError(error, "ESRCH", "EPERM")) throw error;
  }
}
