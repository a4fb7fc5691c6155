/** A longer timer would fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const DAY_MS = 24 * 60 * 60_000;

/** A clock that never steps back, like `performance.now`, whose first use loads a dozen of Node's modules. */
export function elapsedMs(): number {
  return process.uptime() * 1000;
}
