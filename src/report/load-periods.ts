import { DAY_MS } from "../base/timers.js";

const MOST_DAYS = 45;
const FEWEST_DAYS = 14;
const MOST_WEEKS = 52;
/** 5 January 1970. */
const FIRST_MONDAY = 4;

export interface LoadPeriods {
  unit: "day" | "week";
  /** Oldest first, with the empty ones, up to the one that is under way. */
  periods: { start: Date; loads: number }[];
  /** The loads that are older, lie in the future or have no valid time. */
  outside: number;
}

/** By UTC day or, for a longer journal, by week from Monday. */
export function loadPeriods(times: string[], now: Date): LoadPeriods {
  const today = Math.floor(now.getTime() / DAY_MS);
  const days = times.map((time) => Math.floor(Date.parse(time) / DAY_MS)).filter((day) => day <= today);
  const first = days.reduce((least, day) => Math.min(least, day), today - FEWEST_DAYS + 1);
  const length = today - first < MOST_DAYS ? 1 : 7;
  const periodOf = (day: number): number => Math.floor((day - FIRST_MONDAY) / length);
  const from = Math.max(periodOf(first), periodOf(today) - MOST_WEEKS + 1);
  const periods = Array.from({ length: periodOf(today) - from + 1 }, (_, index) => ({
    start: new Date(((from + index) * length + FIRST_MONDAY) * DAY_MS),
    loads: 0,
  }));
  for (const day of days) {
    const period = periods[periodOf(day) - from];
    if (period) period.loads++;
  }
  const outside = periods.reduce((left, { loads }) => left - loads, times.length);
  return { unit: length === 1 ? "day" : "week", periods, outside };
}
