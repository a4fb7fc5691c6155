export interface Axis {
  end: number;
  /** From zero to the end, evenly spaced. */
  ticks: string[];
}

/** Sizes with their names, the smallest first. */
export type Units = readonly (readonly [number, string])[];

export const PLAIN: Units = [[1, ""]];
export const BYTES: Units = [
  [1, " B"],
  [1024, " KiB"],
  [1024 ** 2, " MiB"],
];
export const TIME: Units = [
  [1000, " s"],
  [60_000, " min"],
  [3_600_000, " h"],
];

const MOST_STEPS = 5;

export const figure = (amount: number): string => amount.toLocaleString("en");

/** From zero to at least `largest`, in round and whole steps of one unit. */
export function axisTo(largest: number, units: Units): Axis {
  const [size, name] = units.findLast(([size], index) => index === 0 || largest >= 3 * size) ?? [1, ""];
  const reach = Math.max(largest / size, 1);
  const power = 10 ** Math.max(0, Math.floor(Math.log10(reach / MOST_STEPS)));
  const step = power * ([1, 2, 3, 5].find((factor) => reach <= MOST_STEPS * factor * power) ?? 10);
  const steps = Math.ceil(reach / step);
  const ticks = Array.from({ length: steps + 1 }, (_, index) => (index === 0 ? "0" : figure(index * step) + name));
  return { end: steps * step * size, ticks };
}
