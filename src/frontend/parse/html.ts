import type { Node as Code } from "@babel/types";
import { type DefaultTreeAdapterMap, type DefaultTreeAdapterTypes as Html, Parser, type Token } from "parse5";
import type { Element, ParseFailure } from "../model.js";
import { addAttribute, addHandler, unknownValue } from "./attributes.js";
import type { Piece } from "./code.js";
import { readSheet } from "./css-in-js.js";
import { type Embedded, readScriptElement, readStyleElement } from "./embedded.js";
import { decodeEntities } from "./entities.js";
import { eventOf, parseInlineHandler } from "./handlers.js";
import { type Placeholders, piecesWithin, readPlaceholders } from "./placeholders.js";
import {
  addElement,
  addText,
  addUnknown,
  forkSpot,
  inside,
  type Reading,
  refuseDepth,
  type Spot,
  TOP,
} from "./reading.js";
import { type Span, SyntaxFault } from "./source.js";

/** What Angular, Alpine, in-page Vue and Thymeleaf write for a value, an event and a condition. */
const BOUND = /^(?:\[(?:attr\.)?([\w-]+)\]|\[\(([\w-]+)\)\]|(?::|[vx]-bind:|th:|(?:data-)?ng-attr-)([\w-]+)[.\w]*)$/;
const LISTENS = /^(?:\(([\w.:-]+)\)|(?:@|[vx]-on:)([\w.:-]+))$/;
const DECIDES = /^(\*ng(if|for|switch\w+)|(v|x|ng)-(if|else|else-if|show|for)|th:(if|unless|each|case))$/;
const FILLS = /^((v|x)-(text|html)|th:u?text|ng-bind(-html)?)$/;
const SPREADS = /^([vx]-bind|v-on|th:attr)$/;

interface Page {
  reading: Reading;
  placeholders: Placeholders;
  /** Where `<html>` and `<body>` are, which the tree forgets when earlier text has implied them. */
  lateTags: Map<string, Token.LocationWithAttributes>;
  /** The parser copies an unclosed `<a>` or `<b>` into the blocks that follow. */
  seen: Set<number>;
}

const spanOf = ({ startOffset, endOffset }: Token.Location): Span => ({ start: startOffset, end: endOffset });

function valueSpan(masked: string, { start, end }: Span): Span {
  const [lead = "", quote = ""] = /^.[^=]*=\s*(["']?)/s.exec(masked.slice(start, end)) ?? [];
  return lead ? { start: start + lead.length, end: end - quote.length } : { start: end, end };
}

/** Undefined for what is not JavaScript: a browser shows the page all the same, and it may be a framework's language. */
function handlerCode({ source }: Reading, [first, ...rest]: Piece[]): Code | undefined {
  try {
    return first?.text !== undefined && rest.length === 0 ? parseInlineHandler(source, first) : undefined;
  } catch (error) {
    if (error instanceof SyntaxFault) return undefined;
    throw error;
  }
}

function readHandler({ reading }: Page, element: Element, written: string, pieces: Piece[], span: Span): void {
  const [event = "", ...modifiers] = written.split(".");
  const code = handlerCode(reading, pieces);
  if (code) addHandler(reading, element, { event, modifiers, code, falseCancels: true, span });
  else element.handlers.push({ event, modifiers, effect: "acts", ...reading.source.locate(span) });
}

function readAttribute(page: Page, element: Element, spot: Spot, { name, value }: Token.Attribute, span: Span): void {
  const { reading, placeholders } = page;
  const content = valueSpan(placeholders.masked, span);
  const holes = placeholders.within(content);
  const pieces: Piece[] =
    holes.length > 0 ? piecesWithin(reading.source.text, content, holes) : [{ text: value, start: content.start }];
  const event = eventOf(name) ?? LISTENS.exec(name)?.slice(1).join("");
  const bound = BOUND.exec(name)?.slice(1).join("");
  if (event) readHandler(page, element, event, pieces, span);
  else if (FILLS.test(name)) addUnknown(reading, inside(element, spot), span);
  else if (bound) addAttribute(reading, element, spot, bound, unknownValue(span));
  else addAttribute(reading, element, spot, name, { pieces, span });
}

function readAttributes(
  page: Page,
  element: Element,
  spot: Spot,
  node: Html.Element,
  tag: Token.LocationWithAttributes,
) {
  const { reading, placeholders } = page;
  const always = placeholders.branchAt(tag.startOffset);
  let inValues = 0;
  for (const attribute of node.attrs) {
    const written = attribute.prefix ? `${attribute.prefix}:${attribute.name}` : attribute.name;
    const location = tag.attrs?.[written.toLowerCase()];
    if (SPREADS.test(written)) element.hasSpread = true;
    if (!location || written.includes("\uE000")) continue;
    const span = spanOf(location);
    inValues += placeholders.within(span).length;
    const isSure = placeholders.branchAt(span.start).length <= always.length;
    if (isSure) readAttribute(page, element, spot, { ...attribute, name: written }, span);
    else addAttribute(reading, element, spot, written, unknownValue(span));
  }
  if (placeholders.within(spanOf(tag)).length > inValues) element.hasSpread = true;
}

function readEmbedded({ reading, placeholders }: Page, node: Html.Element): void {
  const location = node.childNodes[0]?.sourceCodeLocation;
  if (!location) return;
  const attribute = (wanted: string): string | undefined => node.attrs.find(({ name }) => name === wanted)?.value;
  const embedded: Embedded = { content: spanOf(location), attribute };
  const holes = placeholders.within(embedded.content);
  if (node.tagName === "style") {
    if (holes.length === 0) readStyleElement(reading, embedded);
    else readSheet(reading, piecesWithin(reading.source.text, embedded.content, holes), "css");
    return;
  }
  const fault = faultIn(reading, embedded);
  if (!fault) return;
  // It may be JavaScript only once the server has filled it in. It is tried as written first, since `${` is also its own.
  const standIn = placeholders.masked.slice(embedded.content.start, embedded.content.end).replaceAll("\uE000", "_");
  const failure = holes.length > 0 ? faultIn(reading, { ...embedded, standIn }) : fault;
  if (failure) reading.file.unread.push(failure);
}

/** Reads a script, or says why it cannot. */
function faultIn(reading: Reading, script: Embedded): ParseFailure | undefined {
  try {
    readScriptElement(reading, script, "elsewhere");
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxFault) return error.failure;
    throw error;
  }
}

function readText({ reading, placeholders }: Page, node: Html.TextNode, spot: Spot): void {
  if (!node.sourceCodeLocation) return;
  const span = spanOf(node.sourceCodeLocation);
  const holes = placeholders.within(span);
  if (holes.length === 0) {
    addText(reading, onServerBranch(placeholders, spot, span.start), node.value, span.start);
    return;
  }
  for (const { text, start, end } of piecesWithin(reading.source.text, span, holes)) {
    const here = onServerBranch(placeholders, spot, start);
    if (text !== undefined) addText(reading, here, decodeEntities(text), start);
    else if (placeholders.masked[start] !== " ") addUnknown(reading, here, { start, end });
  }
}

function onServerBranch(placeholders: Placeholders, spot: Spot, offset: number): Spot {
  const added = placeholders.branchAt(offset).filter(({ fork }) => !spot.branch.some((made) => made.fork === fork));
  return added.length > 0 ? { ...spot, branch: [...spot.branch, ...added] } : spot;
}

function readElement(page: Page, node: Html.Element, outer: Spot): void {
  const { reading, placeholders, seen } = page;
  const children = "content" in node ? (node as Html.Template).content : node;
  const tag = node.sourceCodeLocation?.startTag ?? page.lateTags.get(node.tagName);
  if (!tag || seen.has(tag.startOffset)) {
    readChildren(page, children, outer);
    return;
  }
  seen.add(tag.startOffset);
  let spot = onServerBranch(placeholders, outer, tag.startOffset);
  const decides = node.attrs.some(({ name }) => DECIDES.test(name));
  if (decides) [spot] = forkSpot(reading, spot);
  const isDetached = node.tagName === "template" && !decides;
  const isDynamic = node.tagName.includes("\uE000");
  const element = addElement(reading, { ...spot, isDetached }, node.tagName, isDynamic, spanOf(tag));
  readAttributes(page, element, spot, node, tag);
  if (!/^(iframe|noembed|noframes)$/.test(node.tagName)) readChildren(page, children, inside(element, spot));
}

function readChildren(page: Page, { childNodes }: Html.ParentNode, spot: Spot): void {
  for (const node of childNodes) {
    if ("value" in node) readText(page, node, spot);
    else if (node.nodeName === "style" || node.nodeName === "script") readEmbedded(page, node as Html.Element);
    else if ("tagName" in node) readElement(page, node, spot);
  }
}

export function readHtml(reading: Reading): void {
  const placeholders = readPlaceholders(reading);
  const lateTags: Page["lateTags"] = new Map();
  class PageParser extends Parser<DefaultTreeAdapterMap> {
    override onStartTag(token: Token.TagToken): void {
      const { tagName, location } = token;
      // Each tag costs time in proportion to its depth, so waiting for the tree would take too long.
      refuseDepth(reading.source, this.openElements.stackTop - 2, location?.startOffset ?? 0);
      if (location && (tagName === "html" || tagName === "body")) lateTags.set(tagName, location);
      super.onStartTag(token);
    }
  }
  const options = { sourceCodeLocationInfo: true, scriptingEnabled: false };
  // As a document, a partial would lose its `<tr>`; as a fragment, a document would lose its `<body>`.
  const isDocument = /<(!doctype|html|head|body)[\s>]/i.test(placeholders.masked);
  const parser = isDocument
    ? new PageParser(options)
    : PageParser.getFragmentParser<DefaultTreeAdapterMap>(null, options);
  parser.tokenizer.write(placeholders.masked, true);
  readChildren(
    { reading, placeholders, lateTags, seen: new Set() },
    isDocument ? parser.document : parser.getFragment(),
    TOP,
  );
}
