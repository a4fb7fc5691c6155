import { oneLine, printable, shorten } from "../base/text.js";
import { cut, pad, widthOf, wrap } from "./columns.js";
import type { FixedLine, Line } from "./terminal.js";

const GAP = "  ";
const WIDEST_PADDING = 40;
const NARROWEST_LAST_COLUMN = 20;
/** The longest description that the Agent Skills spec allows. */
const PROSE_IN_PIPE = 1024;

type Row = string[];

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);
const indent = (line: string): string => GAP + line;

/** Each column's width, when that share of its cells is to fit. */
function columnWidths(heading: Row, rows: Row[], share = 1): number[] {
  return heading.map((title, column) => {
    const widths = Uint32Array.from(rows, (row) => widthOf(row[column] ?? "")).sort();
    return Math.max(title.length, Math.min(widths[Math.ceil(share * widths.length) - 1] ?? 0, WIDEST_PADDING));
  });
}

function leadOf(row: Row, widths: number[]): string {
  return row.slice(0, -1).reduce((lead, cell, column) => lead + pad(cell, widths[column] ?? 0) + GAP, "");
}

/** The last cell goes beside the others if it has room there, and else below them. */
function fitRow(lead: string, last: string, width: number, isProse: boolean): string[] {
  const room = width - widthOf(lead);
  const linesIn = (columns: number): string[] => (isProse ? [cut(last, columns)] : wrap(last, columns));
  const beside = room >= NARROWEST_LAST_COLUMN ? linesIn(room) : [last];
  if (beside.every((line) => widthOf(line) <= room))
    return beside.map((line, at) => ((at === 0 ? lead : " ".repeat(width - room)) + line).trimEnd());
  return [lead.trimEnd(), ...(last ? linesIn(width - GAP.length).map(indent) : [])];
}

/** For a terminal too narrow for the columns: each row is its first cell, and below it the others by name. */
function asRecords([, ...titles]: Row, rows: Row[], width: number, isProse: boolean): FixedLine[] {
  const titleWidth = Math.max(...titles.map(widthOf));
  return rows.flatMap(([first = "", ...cells]): FixedLine[] => [
    [{ colour: "bold", text: first }],
    ...cells.flatMap((cell, at) => {
      const lead = indent(pad(titles[at] ?? "", titleWidth) + GAP);
      return cell ? fitRow(lead, cell, width, isProse && at === cells.length - 1) : [];
    }),
  ]);
}

function layOut(heading: Row, rows: Row[], width: number | undefined, isProse: boolean): FixedLine[] {
  const span = (widths: number[]): number => sum(widths) + GAP.length * (widths.length - 1);
  const whole = columnWidths(heading, rows);
  // Where room is short, a few long cells push only their own rows out of line.
  const widths = width === undefined || span(whole) <= width ? whole : columnWidths(heading, rows, 0.9);
  const canMoveLast = (widths.at(-1) ?? 0) >= NARROWEST_LAST_COLUMN;
  if (width !== undefined && span(canMoveLast ? widths.slice(0, -1) : widths) > width) {
    const isLastEmpty = !isProse && heading.length > 2 && rows.every((row) => !row.at(-1));
    if (!isLastEmpty) return asRecords(heading, rows, width, isProse);
    return layOut(
      heading.slice(0, -1),
      rows.map((row) => row.slice(0, -1)),
      width,
      false,
    );
  }

  const linesOf = (row: Row): FixedLine[] => {
    const [lead, last = ""] = [leadOf(row, widths), row.at(-1)];
    if (width === undefined) return [(lead + (isProse ? shorten(last, PROSE_IN_PIPE) : last)).trimEnd()];
    if (widthOf(lead.trimEnd()) > width) return asRecords(heading, [row], width, isProse);
    return fitRow(lead, last, width, isProse);
  };
  const dim = (line: FixedLine): FixedLine => (typeof line === "string" ? [{ colour: "dim", text: line }] : line);
  return [...linesOf(heading).map(dim), ...rows.flatMap(linesOf)];
}

/**
 * Aligned columns under a heading, fitted to the terminal that they are printed on. In a pipe, a row is one line.
 * On a terminal, only its first line starts at the margin. Nothing is cut, but for a last column that is `prose`.
 */
export function table(heading: string[], rows: string[][], { prose = false } = {}): Line[] {
  // Spelled out before it is measured.
  const cellsOf = (row: Row): Row => row.map((cell) => printable(oneLine(cell)));
  return [(width) => layOut(heading, rows.map(cellsOf), width, prose)];
}
