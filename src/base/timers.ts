/** A longer timer would fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const DAY_MS = 24 * 60 * 60_000;
