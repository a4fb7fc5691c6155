import { ORDERS, type Order, type SkillRow, VIEWS, type View } from "../skill-row.js";

export interface Query {
  text: string;
  /** Empty for any. */
  origin: string;
  view: View;
  order: Order;
}

const fold = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Finds the rows that hold every word, whatever its case and accents. Those named by the words come first. */
export function searcher(rows: SkillRow[]): (query: Query) => SkillRow[] {
  const entries = rows.map((row) => ({
    row,
    names: [row.id, row.qualifiedId].map(fold),
    text: fold(`${row.qualifiedId} ${row.description} ${row.origin} ${row.path}`),
  }));
  return ({ text, origin, view, order }) => {
    const words = fold(text).match(/\S+/g) ?? [];
    const distance = (names: string[]): number =>
      names.includes(words.join("-")) ? 0 : words.every((word) => names[0]?.includes(word)) ? 1 : 2;
    return entries
      .filter(({ row }) => (!origin || row.origin === origin) && VIEWS[view].has(row))
      .filter((entry) => words.every((word) => entry.text.includes(word)))
      .map(({ row, names }) => ({ row, distance: distance(names) }))
      .sort((a, b) => ORDERS[order].compare(a.row, b.row) || a.distance - b.distance)
      .map(({ row }) => row);
  };
}
