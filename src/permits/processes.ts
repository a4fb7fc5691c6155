import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isSystemError } from "../base/errors.js";
import { isRunning } from "../base/lock.js";

/** An id may be used again, but not with the same start. `start` is absent where the system does not tell. */
interface ProcessIdentity {
  pid: number;
  start?: string;
}

interface Status {
  start: string;
  parent: number;
  /** It has ended, and nobody has collected it. In a container, nobody may ever. */
  isZombie: boolean;
}

function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

function statusFromProc(pid: number): Status | undefined {
  const line = readProc(`${pid}/stat`);
  // The program's name comes first, in brackets, and may hold anything.
  const fields = line?.slice(line.lastIndexOf(")") + 2).split(" ") ?? [];
  return fields[19] ? { start: fields[19], parent: Number(fields[1]), isZombie: fields[0] === "Z" } : undefined;
}

export function statusFromPs(pid: number): Status | undefined {
  const columns = ["state=", "ppid=", "lstart="].flatMap((column) => ["-o", column]);
  const env = { LC_ALL: "C", TZ: "UTC" };
  const { stdout } = spawnSync("/bin/ps", [...columns, "-p", String(pid)], { encoding: "utf8", env });
  const [state, parent, ...start] = stdout?.trim().split(/\s+/) ?? [];
  return state && parent ? { start: start.join(" "), parent: Number(parent), isZombie: state[0] === "Z" } : undefined;
}

function statusOf(pid: number): Status | undefined {
  if (process.platform === "win32") return undefined;
  return process.platform === "linux" ? statusFromProc(pid) : statusFromPs(pid);
}

export function identify(pid: number): ProcessIdentity {
  return { pid, start: statusOf(pid)?.start };
}

/** "unsure" when a process has that id, and the system does not tell when it started. */
export function fateOf({ pid, start }: ProcessIdentity): "alive" | "dead" | "unsure" {
  if (!isRunning(pid)) return "dead";
  const status = statusOf(pid);
  if (status?.isZombie) return "dead";
  if (!status || !start) return "unsure";
  return status.start === start ? "alive" : "dead";
}

/** This process, its parent, and so on upward. */
export function lineage(): number[] {
  const pids = [process.pid];
  for (let pid = process.ppid; pid > 0 && !pids.includes(pid); pid = statusOf(pid)?.parent ?? 0) pids.push(pid);
  return pids;
}

/** The same in every container of one machine, until it restarts. Empty where the system has no such id. */
export function bootId(): string {
  return readProc("sys/kernel/random/boot_id")?.trim() ?? "";
}
