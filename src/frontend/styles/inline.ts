import { list } from "postcss";
import type { Branch, Declaration, Element, Located, StyleBlock } from "../model.js";
import { declaration, lineBreaksIn, UNKNOWN_VALUE, UNSEEN } from "./declaration.js";

/**
 * The styles of a `style` attribute whose text begins on `firstLine`; put `UNKNOWN_VALUE` for its dynamic parts.
 * As in a browser, what is no declaration is dropped and the rest is kept.
 */
export function styleAttributeBlocks(
  text: string,
  firstLine: number,
  element: Element,
  branch: Branch = [],
): StyleBlock[] {
  const plain = text.replace(/\/\*.*?(\*\/|$)/gs, (comment) => "\n".repeat(lineBreaksIn(comment)));
  const declarations: Declaration[] = [];
  let [start, end, line] = [0, 0, firstLine];
  for (const evidence of list.split(plain, [";"], false)) {
    const found = plain.indexOf(evidence, end);
    line += lineBreaksIn(plain.slice(start, found));
    [start, end] = [found, found + evidence.length];
    const [, name, value] = /^([\w-]+)\s*:(.*)$/s.exec(evidence) ?? [];
    if (name && value) declarations.push(declaration(name, value, { line, evidence }));
    else if (evidence.includes(UNKNOWN_VALUE)) declarations.push(declaration(UNSEEN, "", { line, evidence }));
  }
  return declarations.length > 0
    ? [{ selectors: [], conditions: [], declarations, line: firstLine, element, branch }]
    : [];
}

export interface StyleEntry extends Located {
  /** As written, in camelCase or kebab-case. Undefined for a spread or a computed key. */
  key: string | undefined;
  /** Undefined when it is not known before the code runs. */
  value: string | number | undefined;
  /** The choices that lead to this value: give one entry for each arm of a ternary. */
  branch?: Branch;
}

/** Of the properties that rules read, those to which React adds no `px`. */
const UNITLESS =
  /^--|^(animation-iteration-count|aspect-ratio|flex(-grow|-shrink)?|font-weight|line-height|opacity|order|scale|z-index|zoom)$/;

/** The styles of an object such as React's `style={{…}}`, one block for each branch. */
export function styleObjectBlocks(entries: readonly StyleEntry[], element?: Element): StyleBlock[] {
  const blocks = new Map<string, StyleBlock>();
  for (const entry of entries) {
    const { key, value = UNKNOWN_VALUE, line, branch = [] } = entry;
    const id = JSON.stringify(branch);
    const block = blocks.get(id) ?? {
      selectors: element ? [] : ["&"],
      conditions: [],
      declarations: [],
      line,
      element,
      branch,
    };
    const property = key === undefined ? UNSEEN : cssName(key);
    const unit = typeof value === "number" && value !== 0 && !UNITLESS.test(property) ? "px" : "";
    block.declarations.push(declaration(property, `${value}${unit}`, entry));
    blocks.set(id, block);
  }
  return [...blocks.values()];
}

function cssName(key: string): string {
  if (key.includes("-")) return key;
  return key
    .replace(/[A-Z]/g, "-$&")
    .replace(/^(ms|webkit)-/, "-$&")
    .toLowerCase();
}
