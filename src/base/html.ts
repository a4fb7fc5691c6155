import { printable } from "./text.js";

/** Markup that is safe to use as it is. */
export interface Html {
  markup: string;
}

export type Piece = string | number | undefined | false | Html | Piece[];

function markupOf(piece: Piece): string {
  if (Array.isArray(piece)) return piece.map(markupOf).join("");
  if (typeof piece === "object") return piece.markup;
  if (piece === undefined || piece === false) return "";
  return printable(String(piece)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Escapes every value, so that other people's text stays text in an element or a quoted attribute. */
export function html(parts: TemplateStringsArray, ...pieces: Piece[]): Html {
  return { markup: parts.map((part, index) => part + markupOf(pieces[index])).join("") };
}
