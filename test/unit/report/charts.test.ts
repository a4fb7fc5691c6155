import fc from "fast-check";
import { expect, test } from "vitest";
import { loadPeriods } from "../../../src/report/load-periods.js";
import { axisTo, BYTES, PLAIN, TIME } from "../../../src/report/page/axis.js";

const WEDNESDAY = new Date("2026-03-04T12:00:00Z");
const summary = ({ unit, periods, outside }) => ({
  unit,
  length: periods.length,
  outside,
  loads: Object.fromEntries(
    periods.filter(({ loads }) => loads).map(({ start, loads }) => [start.toISOString().slice(0, 10), loads]),
  ),
});

test("a young journal is counted by day, with the empty days", () => {
  const times = ["2026-03-01T23:59:59Z", "2026-03-02T00:00:00Z", "2026-03-02T09:00:00Z"];
  expect(summary(loadPeriods(times, WEDNESDAY))).toEqual({
    unit: "day",
    length: 14,
    outside: 0,
    loads: { "2026-03-01": 1, "2026-03-02": 2 },
  });
});

test("an old one is counted by week from Monday, and what fits no week is counted apart", () => {
  const times = [
    "1970-01-01T00:00:00Z",
    "2026-03-01T23:59:59Z",
    "2026-03-02T00:00:00Z",
    "2031-01-01T00:00:00Z",
    "soon",
  ];
  expect(summary(loadPeriods(times, WEDNESDAY))).toEqual({
    unit: "week",
    length: 52,
    outside: 3,
    loads: { "2026-02-23": 1, "2026-03-02": 1 },
  });
});

test.each([
  [0, PLAIN, ["0", "1"]],
  [59, PLAIN, ["0", "20", "40", "60"]],
  [29_600, BYTES, ["0", "10 KiB", "20 KiB", "30 KiB"]],
  [119 * 60_000, TIME, ["0", "30 min", "60 min", "90 min", "120 min"]],
])("an axis to %d has round ticks", (largest, units, ticks) => {
  expect(axisTo(largest, units).ticks).toEqual(ticks);
});

test("an axis holds its largest value, which fills at least half of it, in at most five steps", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1000, max: 2 ** 31 - 1 }), fc.constantFrom(PLAIN, BYTES, TIME), (largest, units) => {
      const { end, ticks } = axisTo(largest, units);
      return end >= largest && end <= 2 * largest && ticks.length <= 6;
    }),
  );
});
