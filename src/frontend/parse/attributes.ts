import type { Node as Code } from "@babel/types";
import type { Element } from "../model.js";
import { classesIn } from "./classes.js";
import { bare, isNothing, literalText, type Piece, stringPieces } from "./code.js";
import { readCssObject, readInlineStyle } from "./css-in-js.js";
import { handlerOf, type WrittenHandler } from "./handlers.js";
import { addUnknown, inside, type Reading, type Spot } from "./reading.js";
import { readCode } from "./script.js";
import { type Span, SyntaxFault } from "./source.js";

const HTML_NAMES = new Map([
  ["classname", "class"],
  ["classlist", "class"],
  ["class:list", "class"],
  ["htmlfor", "for"],
  ["httpequiv", "http-equiv"],
]);

/** Attributes are looked up one by one. */
const MOST_ATTRIBUTES = 1000;

const GIVES_CONTENT = /^(children|dangerouslysetinnerhtml|inner(html|text)|textcontent|set:(html|text))$/;
/** For any other attribute, `false` means that it is left out. */
const SPELLS_FALSE = /^(aria-|data-|contenteditable$|draggable$|spellcheck$)/;

function htmlName(written: string): string {
  const name = written.replace(/^aria(?=[A-Z])/, "aria-").toLowerCase();
  return HTML_NAMES.get(name) ?? name;
}

function literalsIn({ text, code }: Piece): string[] {
  if (!code) return text ? [text] : [];
  const node = bare(code);
  const inBoth = (a: Code, b: Code): string[] => [...literalsIn({ code: a }), ...literalsIn({ code: b })];
  if (node.type === "ConditionalExpression") return inBoth(node.consequent, node.alternate);
  if (node.type === "LogicalExpression") {
    return node.operator === "&&" ? literalsIn({ code: node.right }) : inBoth(node.left, node.right);
  }
  return stringPieces(node)?.flatMap(literalsIn) ?? literalsIn({ text: literalText(node) ?? "", start: 0 });
}

function textOf(pieces: Piece[]): string | undefined {
  const texts = pieces.map(({ text, code }) => {
    if (!code) return text;
    const inner = stringPieces(code);
    return inner ? textOf(inner) : literalText(code);
  });
  return texts.includes(undefined) ? undefined : texts.join("");
}

/** `pieces` is empty for a bare attribute. `spot` is the element's own. */
export function addAttribute(reading: Reading, element: Element, spot: Spot, name: string, value: WrittenValue): void {
  const { pieces, span } = value;
  for (const { code } of pieces) if (code) readCode(reading, code, spot.place);
  const sole = pieces.length === 1 && pieces[0]?.code ? bare(pieces[0].code) : undefined;
  const known = htmlName(name);
  const isOff = sole?.type === "BooleanLiteral" && !sole.value && !SPELLS_FALSE.test(known);
  if (known === "key" || isOff || (sole && isNothing(sole))) return;
  if (GIVES_CONTENT.test(known)) {
    addUnknown(reading, inside(element, spot), span);
    return;
  }
  if (known === "class") for (const found of classesIn(reading, pieces)) element.classes.push(found);
  if (known === "style") readInlineStyle(reading, element, pieces);
  if (known === "css" && sole) readCssObject(reading, sole);

  if (element.attributes.length >= MOST_ATTRIBUTES) {
    throw new SyntaxFault(element.line, `An element has over ${MOST_ATTRIBUTES} attributes`);
  }
  const [text, literals] = [textOf(pieces), pieces.flatMap(literalsIn)];
  // `class` beside `:class` or `class:on` is one attribute.
  const earlier = element.attributes.find((attribute) => attribute.name === known);
  if (earlier) {
    earlier.text = undefined;
    for (const literal of literals) earlier.literals.push(literal);
  } else {
    const { line, evidence } = reading.source.locate(span);
    element.attributes.push({ name: known, text, literals, line, evidence });
  }
}

interface WrittenValue {
  pieces: Piece[];
  /** Of the whole attribute. */
  span: Span;
}

/** The value of an attribute that is there, but whose text cannot be seen. */
export const unknownValue = (span: Span): WrittenValue => ({ pieces: [{ code: undefined }], span });

/** Without an element, it listens on the window or the document. */
export function addHandler(reading: Reading, element: Element | undefined, written: WrittenHandler): void {
  if (written.code && isNothing(written.code)) return;
  (element?.handlers ?? reading.file.script.listeners).push(handlerOf(reading, written));
  if (written.code) readCode(reading, written.code, "elsewhere");
}

export function addSpread(reading: Reading, element: Element, spot: Spot, code: Code | undefined): void {
  element.hasSpread = true;
  if (code) readCode(reading, code, spot.place);
}
