import { oneLine, shorten } from "../../base/text.js";
import type { Declaration, Located, StyleBlock } from "../model.js";

/** Stands for a value, or a part of one, that is not known before the code runs. Rules pass over it as over any variable. */
export const UNKNOWN_VALUE = "var(--unknown)";

/** The property of a declaration that stands for others which cannot be seen: a mixin, `@extend`, a spread. */
export const UNSEEN = "@include";

export function hasUnseen(block: StyleBlock): boolean {
  return block.declarations.some(({ property }) => property === UNSEEN);
}

export function declaration(name: string, value: string, { line, evidence }: Located): Declaration {
  return {
    property: /^(--|[$@])/.test(name) ? name : name.toLowerCase(),
    value: oneLine(value).replace(/ ?! ?important$/i, ""),
    line,
    evidence: shorten(oneLine(evidence), 160),
  };
}

export function lineBreaksIn(text: string): number {
  return text.split("\n").length - 1;
}
