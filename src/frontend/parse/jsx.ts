import type { Node as Code, JSXAttribute, JSXElement, JSXFragment } from "@babel/types";
import type { Element } from "../model.js";
import { addAttribute, addHandler, addSpread } from "./attributes.js";
import { type Piece, sourceOf, spanOf, stringPieces } from "./code.js";
import { readContent } from "./content.js";
import { readSheet } from "./css-in-js.js";
import { eventOf } from "./handlers.js";
import { type Dialect, parseProgram } from "./javascript.js";
import { addElement, addText, addUnknown, inside, insideWrapper, type Reading, type Spot } from "./reading.js";
import { readCode, readProgram } from "./script.js";

function piecesOf({ value }: JSXAttribute): Piece[] {
  if (!value) return [];
  if (value.type === "StringLiteral") return [{ text: value.value, start: spanOf(value).start + 1 }];
  return [{ code: value.type === "JSXExpressionContainer" ? value.expression : value }];
}

function readAttribute(reading: Reading, element: Element, spot: Spot, attribute: JSXAttribute): void {
  const name = sourceOf(reading.source, attribute.name);
  const [pieces, span] = [piecesOf(attribute), spanOf(attribute)];
  // Solid writes `on:click`, and Qwik `onClick$`.
  const event = eventOf(name.replace(/^on:/, "on").replace(/\$$/, ""));
  const code = pieces[0]?.code;
  const modifiers = name.endsWith("Capture") ? ["capture"] : [];
  if (event && code) addHandler(reading, element, { event, modifiers, code, span });
  else addAttribute(reading, element, spot, name, { pieces, span });
}

function readChildren(reading: Reading, { children }: JSXElement | JSXFragment, spot: Spot): void {
  for (const child of children) {
    if (child.type === "JSXText") addText(reading, spot, child.value, spanOf(child).start);
    else if (child.type === "JSXSpreadChild") addUnknown(reading, spot, spanOf(child));
    else readContent(reading, child.type === "JSXExpressionContainer" ? child.expression : child, spot);
  }
}

function readStyleElement(reading: Reading, { children }: JSXElement, spot: Spot): void {
  for (const child of children) {
    if (child.type !== "JSXExpressionContainer") continue;
    const pieces = stringPieces(child.expression);
    if (pieces) readSheet(reading, pieces, "scss");
    else readCode(reading, child.expression, spot.place);
  }
}

function readElement(reading: Reading, code: JSXElement, spot: Spot): void {
  const opening = code.openingElement;
  const name = sourceOf(reading.source, opening.name);
  const element = addElement(reading, spot, name, !/^[a-z][^.]*$/.test(name), spanOf(opening));
  for (const attribute of opening.attributes) {
    if (attribute.type === "JSXSpreadAttribute") addSpread(reading, element, spot, attribute.argument);
    else readAttribute(reading, element, spot, attribute);
  }
  readChildren(reading, code, inside(element, spot));
}

/** Adds `code` to the tree if it is JSX, and says whether it was. */
export function readJsx(reading: Reading, code: Code, spot: Spot): boolean {
  if (code.type !== "JSXElement" && code.type !== "JSXFragment") return false;
  const opening = code.type === "JSXElement" ? code.openingElement : code.openingFragment;
  const name = "name" in opening ? sourceOf(reading.source, opening.name) : "Fragment";
  if (code.type === "JSXFragment" || /^(React\.)?Fragment$/.test(name)) {
    readChildren(reading, code, insideWrapper(reading, spot, spanOf(opening)));
  } else if (name === "style") readStyleElement(reading, code, spot);
  else if (name !== "script") readElement(reading, code, spot);
  return true;
}

function dialectOfPath(path: string): Dialect {
  if (/\.[cm]?ts$/i.test(path)) return "ts";
  return /\.tsx$/i.test(path) ? "tsx" : "js";
}

export function readScriptFile(reading: Reading): void {
  const { source, file } = reading;
  // Declarations hold nothing that runs.
  if (/\.d\.[cm]?ts$/i.test(file.path)) return;
  readProgram(reading, parseProgram(source, { text: source.text, start: 0 }, dialectOfPath(file.path)), "elsewhere");
}
