import { availableParallelism } from "node:os";
import type { Worker, WorkerOptions } from "node:worker_threads";
import { textAt } from "../base/records.js";

/** A limit on processes, or Node's permission model. */
const REFUSALS = ["ERR_WORKER_INIT_FAILED", "ERR_ACCESS_DENIED"];

/** Undefined where no second thread can run. */
export function startThread(name: "reader" | "segment", options?: WorkerOptions): Worker | undefined {
  if (availableParallelism() < 2) return undefined;
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  // Source files and built files both lie two folders below the package's root.
  const program = new URL(`../../dist/lib/${name}.cjs`, import.meta.url);
  try {
    return new Worker(program, { ...options, execArgv: [] });
  } catch (error) {
    if (REFUSALS.includes(textAt(error, "code") ?? "")) return undefined;
    throw error;
  }
}
