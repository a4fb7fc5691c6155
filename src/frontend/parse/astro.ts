import type { Node as Code } from "@babel/types";
import type { Element } from "../model.js";
import { type AstroAttribute, type AstroNode, type AstroTag, scanAstro } from "./astro-syntax.js";
import { addAttribute, addHandler, addSpread } from "./attributes.js";
import { type Piece, spanOf } from "./code.js";
import { readContent } from "./content.js";
import { type Embedded, readScriptElement, readStyleElement } from "./embedded.js";
import { decodeEntities } from "./entities.js";
import { eventOf, parseInlineHandler } from "./handlers.js";
import { parseCode, parseProgram, snippetOf } from "./javascript.js";
import {
  addElement,
  addText,
  addUnknown,
  inside,
  insideWrapper,
  type Reading,
  type Spot,
  slotFallback,
  TOP,
} from "./reading.js";
import { readProgram } from "./script.js";
import { matchAt, SyntaxFault } from "./source.js";

function piecesOf({ source }: Reading, { value }: AstroAttribute): Piece[] {
  if (value?.kind === "text") return [{ text: decodeEntities(value.text), start: value.start }];
  return value?.text ? [{ code: parseCode(source, value) }] : [];
}

function readAttribute(reading: Reading, element: Element, spot: Spot, attribute: AstroAttribute): void {
  const pieces = piecesOf(reading, attribute);
  const [value] = pieces;
  const event = eventOf(attribute.name);
  if (attribute.name === "...") addSpread(reading, element, spot, value?.code);
  else if (event && value && (value.code || !element.isComponent)) {
    const code = value.text === undefined ? value.code : parseInlineHandler(reading.source, value);
    addHandler(reading, element, { event, code, falseCancels: true, span: attribute });
  } else addAttribute(reading, element, spot, attribute.name, { pieces, span: attribute });
}

function readEmbedded(reading: Reading, { name, attributes, children: [content] }: AstroTag): void {
  if (content?.kind !== "text") return;
  const embedded: Embedded = {
    content: { start: content.start, end: content.start + content.text.length },
    attribute: (wanted) => attributes.find((attribute) => attribute.name === wanted)?.value?.text,
  };
  if (name === "style") readStyleElement(reading, embedded);
  else readScriptElement(reading, embedded, "elsewhere", "ts");
}

function readTag(reading: Reading, tag: AstroTag, outer: Spot): void {
  const { name, opening, attributes, children } = tag;
  const has = (pattern: RegExp): boolean => attributes.some((attribute) => pattern.test(attribute.name));
  const spot = { ...outer, isDetached: outer.isDetached || has(/^slot$/) };
  if (name === "style" || name === "script") readEmbedded(reading, tag);
  else if (name === "slot") readNodes(reading, children, slotFallback(reading, outer, opening));
  else if (name === "" || name === "Fragment") {
    const within = insideWrapper(reading, spot, opening);
    if (has(/^set:/)) addUnknown(reading, within, opening);
    readNodes(reading, children, within);
  } else {
    const isDetached = spot.isDetached || name === "template";
    const element = addElement(reading, { ...spot, isDetached }, name, !/^[a-z][^.]*$/.test(name), opening);
    for (const attribute of attributes) readAttribute(reading, element, spot, attribute);
    readNodes(reading, children, inside(element, spot));
  }
}

function readNodes(reading: Reading, nodes: AstroNode[], spot: Spot): void {
  for (const node of nodes) {
    if (node.kind === "tag") readTag(reading, node, spot);
    else if (node.kind === "text") addText(reading, spot, decodeEntities(node.text), node.start);
    else if (node.text) readContent(reading, parseCode(reading.source, node), spot);
  }
}

/** Reads the front matter, and gives the offset at which the markup begins. */
function readFrontMatter(reading: Reading): number {
  const { source } = reading;
  const start = matchAt(/(?:\s|<!--(?:(?!-->).)*-->)*---/sy, source.text, 0).length;
  if (start === 0) return 0;
  let firstFault: SyntaxFault | undefined;
  // A `---` may also stand in a string or a comment, so the fence is the first before which the code is whole.
  for (const { index } of [...source.text.slice(start).matchAll(/^[ \t]*---|---[ \t]*$/gm)].slice(0, 50)) {
    const end = start + index;
    try {
      readProgram(reading, parseProgram(source, snippetOf(source, { start, end }), "ts"), "render");
      return source.text.indexOf("---", end) + 3;
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      firstFault ??= error;
    }
  }
  throw firstFault ?? new SyntaxFault(source.lineAt(start), "The front matter is never closed with ---");
}

export function readAstro(reading: Reading): void {
  const { nodes, islands } = scanAstro(reading.source, readFrontMatter(reading));
  function readMarkup(_: Reading, code: Code, spot: Spot): boolean {
    const { start } = spanOf(code);
    const island = code.type === "Identifier" ? islands.get(start) : undefined;
    if (island) readNodes(withIslands, island, island.length > 1 ? insideWrapper(reading, spot, spanOf(code)) : spot);
    return island !== undefined;
  }
  const withIslands = { ...reading, readMarkup };
  readNodes(withIslands, nodes, TOP);
}
