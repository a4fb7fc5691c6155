import { oneLine, shorten } from "../base/text.js";
import type { Line } from "./terminal.js";

const WIDEST_PADDING = 40;
const NARROWEST_LAST_COLUMN = 10;
const LAST_COLUMN_IN_PIPE = 200;

/** Aligned columns under a heading. With `fit`, the last is prose, and is cut to the terminal's width. */
export function table(heading: string[], rows: string[][], fit?: { width?: number }): Line[] {
  const cells = [heading, ...rows].map((row) => row.map(oneLine));
  const widths = heading.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, Math.min(row[column]?.length ?? 0, WIDEST_PADDING)), 0),
  );
  const [first = "", ...rest] = cells.map((row) => {
    const lead = row
      .slice(0, -1)
      .map((cell, column) => `${cell.padEnd(widths[column] ?? 0)}  `)
      .join("");
    const room = fit?.width ? Math.max(fit.width - lead.length, NARROWEST_LAST_COLUMN) : LAST_COLUMN_IN_PIPE;
    const last = row.at(-1) ?? "";
    return (lead + (fit ? shorten(last, room) : last)).trimEnd();
  });
  return [[{ colour: "dim", text: first }], ...rest];
}
