// Charts are plain elements and not SVG, so that their labels keep their size on a phone and follow the reader's zoom.
import { type Html, html, type Piece } from "../../base/html.js";
import { type Axis, axisTo, PLAIN, type Units } from "./axis.js";

export interface Bar {
  label: Piece;
  amount: number;
  /** The amount in words. With `note` it is the text alternative, so the two must tell all that is drawn. */
  value: string;
  note?: Piece;
  /** The bar is hatched beyond it. */
  limit?: number;
  budget?: number;
}

export interface Column {
  label: string;
  amount: number;
  unfinished: boolean;
}

const MOST_COLUMN_LABELS = 5;

const share = (amount: number, { end }: Axis): string => `${Number(((100 * amount) / end).toFixed(2))}%`;
const steps = ({ ticks }: Axis): string => `--steps:${ticks.length - 1}`;
const tickLabels = ({ ticks }: Axis): Html[] => ticks.map((tick) => html`<span><span>${tick}</span></span>`);

function barRow({ label, amount, value, note, limit, budget }: Bar, axis: Axis): Html {
  const mark = (kind: string, at: number | undefined): Piece =>
    at !== undefined && html`<span class="${kind}" style="--at:${share(at, axis)}"></span>`;
  const within = Math.min(amount, limit ?? amount);
  return html`<li><span class="bar-label">${label}</span> <span class="bar-value">${value}</span>
<span class="track" aria-hidden="true">${within > 0 && mark("bar", within)}${amount > within && mark("excess", amount - within)}${mark("budget", budget)}${mark("limit", limit)}</span>
${note !== undefined && html`<span class="bar-note">${note}</span>`}</li>`;
}

export function barChart(caption: Piece, bars: Bar[], units: Units): Html {
  const axis = axisTo(Math.max(...bars.flatMap(({ amount, limit = 0, budget = 0 }) => [amount, limit, budget])), units);
  return html`<figure class="bars" style="${steps(axis)}"><figcaption>${caption}</figcaption>
<ul>${bars.map((bar) => barRow(bar, axis))}</ul>
<div class="bar-axis" aria-hidden="true">${tickLabels(axis)}</div></figure>`;
}

/** `summary` stands for the drawing where that cannot be seen. */
export function columnChart(caption: Piece, summary: string, columns: Column[]): Html {
  const axis = axisTo(Math.max(...columns.map(({ amount }) => amount)), PLAIN);
  const every = Math.ceil(columns.length / MOST_COLUMN_LABELS);
  const drawn = columns.map(({ label, amount, unfinished }, index) => {
    const isLabelled = (columns.length - 1 - index) % every === 0;
    const column = html`<span class="column${unfinished && " unfinished"}" style="--at:${share(amount, axis)}"></span>`;
    return html`<span class="slot" title="${label}: ${amount}">${amount > 0 && column}${isLabelled && html`<span class="slot-label">${label}</span>`}</span>`;
  });
  return html`<figure class="columns" style="${steps(axis)}"><figcaption>${caption}</figcaption>
<div class="plot" role="img" aria-label="${summary}"><div class="column-axis">${tickLabels(axis)}</div><div class="slots">${drawn}</div></div></figure>`;
}

export function legend(entries: [kind: string, meaning: string][]): Html {
  const items = entries.map(([kind, meaning]) => html`<span><span class="key key-${kind}"></span>${meaning}</span>`);
  return html`<span class="legend" aria-hidden="true">${items}</span>`;
}
