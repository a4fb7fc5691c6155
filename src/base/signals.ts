export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** For a process that outlives its work: a signal first aborts the work, and ends the process once that has settled. */
export async function untilSignalled<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const ending = new AbortController();
  const end = (signal: NodeJS.Signals): void => ending.abort(signal);
  for (const signal of ENDING_SIGNALS) process.on(signal, end);
  try {
    return await work(ending.signal);
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, end);
    if (ending.signal.aborted) process.kill(process.pid, ending.signal.reason);
  }
}
