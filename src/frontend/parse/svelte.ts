import type { Node as Code } from "@babel/types";
import { type AST, type CompileError, parse } from "svelte/compiler";
import type { Element } from "../model.js";
import { styleObjectBlocks } from "../styles/inline.js";
import { addAttribute, addHandler, addSpread, unknownValue } from "./attributes.js";
import { literalText, type Piece } from "./code.js";
import { readContent } from "./content.js";
import { styleEntries } from "./css-in-js.js";
import { type Embedded, readScriptElement, readStyleElement } from "./embedded.js";
import { eventOf, parseInlineHandler } from "./handlers.js";
import { parseCode, snippetOf } from "./javascript.js";
import {
  addElement,
  addText,
  addUnknown,
  fork,
  forkSpot,
  inside,
  insideWrapper,
  loopSpots,
  type Reading,
  type Spot,
  slotFallback,
  TOP,
} from "./reading.js";
import { readCode } from "./script.js";
import { blank, matchAt, type Span, SyntaxFault } from "./source.js";
import { withPlainScriptTags } from "./svelte-script-tags.js";

type Tag = Extract<AST.Fragment["nodes"][number], { attributes: unknown }>;
type Prop = Tag["attributes"][number];

const MODIFIERS = new Map([
  ["preventDefault", "prevent"],
  ["stopPropagation", "stop"],
  ["stopImmediatePropagation", "stop"],
]);

/** A comment, or a `<script>` or `<style>` that begins a line or follows a tag. */
const BLOCK =
  /<!--.*?(?:-->|$)|(?<=(?:^|[\n>}])[ \t]{0,80})(<(script|style)(?:\s(?:[^<>"']|"[^"]*"|'[^']*')*)?(?<!\/)>)(.*?)(?=(<\/\2\s*>)|$)/gs;

/** Svelte's own tree of an expression has another shape, so its source is parsed again. */
const codeOf = ({ source }: Reading, expression: object): Code =>
  parseCode(source, snippetOf(source, expression as Span));

function readExpression(reading: Reading, expression: object | null | undefined, spot: Spot): void {
  if (expression) readCode(reading, codeOf(reading, expression), spot.place);
}

function piecesOf(reading: Reading, value: AST.Attribute["value"]): Piece[] {
  if (value === true) return [];
  return [value]
    .flat()
    .map((part) =>
      part.type === "Text" ? { text: part.data, start: part.start } : { code: codeOf(reading, part.expression) },
    );
}

function plainAttribute({ attributes }: { attributes: Prop[] }, name: string): string | undefined {
  const found = attributes.find((prop) => prop.type === "Attribute" && prop.name === name) as AST.Attribute | undefined;
  const [first] = Array.isArray(found?.value) ? found.value : [];
  return first?.type === "Text" ? first.data : undefined;
}

/** False when `prop` is no handler. */
function readHandler(reading: Reading, element: Element | undefined, prop: Prop): boolean {
  if (prop.type === "OnDirective") {
    const modifiers = prop.modifiers.map((modifier) => MODIFIERS.get(modifier) ?? modifier);
    const handler = { event: prop.name.toLowerCase(), modifiers, span: prop };
    // A bare `on:click` passes the event on to the parent's handler.
    if (!prop.expression && modifiers.length === 0) {
      element?.handlers.push({ event: handler.event, modifiers, effect: "acts", ...reading.source.locate(prop) });
    } else {
      const code = prop.expression ? codeOf(reading, prop.expression) : undefined;
      addHandler(reading, element, { ...handler, code });
    }
    return true;
  }
  const event = prop.type === "Attribute" && eventOf(prop.name);
  const [value, ...others] = event ? piecesOf(reading, prop.value) : [];
  if (!event || !value || others.length > 0 || (element?.isComponent && !value.code)) return false;
  const code = value.text === undefined ? value.code : parseInlineHandler(reading.source, value);
  const modifiers = prop.name.endsWith("capture") ? ["capture"] : [];
  addHandler(reading, element, { event, modifiers, code, falseCancels: !value.code, span: prop });
  return true;
}

function readClassToggle(reading: Reading, element: Element, spot: Spot, prop: AST.ClassDirective): void {
  const code = codeOf(reading, prop.expression);
  const [branch] = fork(reading, [], snippetOf(reading.source, prop.expression as object as Span).text);
  const state = literalText(code);
  const line = reading.source.lineAt(prop.start);
  if (state !== "false") element.classes.push({ name: prop.name, line, branch: state === "true" ? [] : branch });
  readCode(reading, code, spot.place);
  addAttribute(reading, element, spot, "class", unknownValue(prop));
}

function readStyleProperty(reading: Reading, element: Element, spot: Spot, prop: AST.StyleDirective): void {
  const pieces = prop.value === true ? unknownValue(prop).pieces : piecesOf(reading, prop.value);
  for (const { code } of pieces) if (code) readCode(reading, code, spot.place);
  const entries = styleEntries(reading, { key: prop.name, ...reading.source.locate(prop) }, pieces);
  reading.file.styles.push(...styleObjectBlocks(entries, element));
  addAttribute(reading, element, spot, "style", unknownValue(prop));
}

function readProp(reading: Reading, element: Element, spot: Spot, prop: Prop): void {
  if (readHandler(reading, element, prop) || prop.type === "LetDirective") return;
  if (prop.type === "Attribute") {
    addAttribute(reading, element, spot, prop.name, { pieces: piecesOf(reading, prop.value), span: prop });
  } else if (prop.type === "SpreadAttribute") addSpread(reading, element, spot, codeOf(reading, prop.expression));
  else if (prop.type === "ClassDirective") readClassToggle(reading, element, spot, prop);
  else if (prop.type === "StyleDirective") readStyleProperty(reading, element, spot, prop);
  else {
    readExpression(reading, prop.expression, { ...spot, place: "elsewhere" });
    const written = matchAt(/[^\s=|/>]+/y, reading.source.text, prop.start);
    const name =
      prop.type === "AttachTag" ? "use:attachment" : written.replace(/^bind:this$/, "ref").replace(/^bind:/, "");
    addAttribute(reading, element, spot, name, unknownValue(prop));
  }
}

function openingOf({ source }: Reading, node: Tag): Span {
  const dynamic = "expression" in node ? node.expression : "tag" in node ? node.tag : undefined;
  const last = Math.max(node.start, node.attributes.at(-1)?.end ?? 0, (dynamic as Span | undefined)?.end ?? 0);
  return { start: node.start, end: last + matchAt(/[^>]*>/y, source.text, last).length };
}

function readEmbedded(reading: Reading, node: Tag, opening: Span): void {
  const end = reading.source.text.lastIndexOf("</", node.end - 1);
  const embedded = { content: { start: opening.end, end }, attribute: (name: string) => plainAttribute(node, name) };
  if (end <= opening.end) return;
  if (node.name === "style") readStyleElement(reading, embedded);
  else readScriptElement(reading, embedded, "elsewhere");
}

function readTag(reading: Reading, node: Tag, outer: Spot): void {
  const opening = openingOf(reading, node);
  const spot = { ...outer, isDetached: plainAttribute(node, "slot") !== undefined };
  if (/^Svelte(Window|Document|Body)$/.test(node.type)) {
    for (const prop of node.attributes) readHandler(reading, undefined, prop);
  } else if (node.name === "style" || node.name === "script") {
    readEmbedded(reading, node, opening);
  } else if (node.type === "SlotElement") {
    readFragment(reading, node.fragment, slotFallback(reading, outer, opening));
  } else if (/^Svelte(Head|Fragment|Boundary)$/.test(node.type)) {
    readFragment(reading, node.fragment, insideWrapper(reading, spot, opening));
  } else {
    const isPlain = node.type === "RegularElement" || node.type === "TitleElement";
    const element = addElement(reading, spot, node.name, !isPlain, opening);
    for (const prop of node.attributes) readProp(reading, element, spot, prop);
    readFragment(reading, node.fragment, inside(element, spot));
  }
}

function readBlock(reading: Reading, node: AST.Block, outer: Spot): void {
  const opening = { start: node.start, end: reading.source.text.indexOf("}", node.start) + 1 };
  const spot = insideWrapper(reading, { ...outer, isDetached: node.type === "SnippetBlock" }, opening);
  const read = (spots: Spot[], fragments: (AST.Fragment | null | undefined)[]): void => {
    for (const [index, fragment] of fragments.entries())
      if (fragment) readFragment(reading, fragment, spots[index] ?? spot);
  };
  if (node.type !== "SnippetBlock")
    readExpression(reading, node.type === "IfBlock" ? node.test : node.expression, spot);
  if (node.type === "IfBlock") {
    const condition = snippetOf(reading.source, node.test as object as Span).text;
    read(forkSpot(reading, spot, condition), [node.consequent, node.alternate]);
  } else if (node.type === "EachBlock") read(loopSpots(reading, spot), [node.body, node.fallback]);
  else if (node.type === "AwaitBlock") {
    const [pending, settled] = forkSpot(reading, spot);
    read([pending, ...forkSpot(reading, settled)], [node.pending, node.then, node.catch]);
  } else read([spot], [node.type === "KeyBlock" ? node.fragment : node.body]);
}

function readFragment(reading: Reading, { nodes }: AST.Fragment, spot: Spot): void {
  for (const node of nodes) {
    if ("attributes" in node) readTag(reading, node, spot);
    else if (node.type === "Text") addText(reading, spot, node.data, node.start);
    else if (node.type === "ExpressionTag") readContent(reading, codeOf(reading, node.expression), spot);
    else if (node.type === "HtmlTag" || node.type === "RenderTag") {
      addUnknown(reading, spot, node);
      readExpression(reading, node.expression, spot);
    } else if (node.type === "ConstTag" || node.type === "DeclarationTag") {
      for (const { init } of node.declaration.declarations) readExpression(reading, init, spot);
    } else if (node.type.endsWith("Block")) readBlock(reading, node as AST.Block, spot);
  }
}

function parseComponent({ source }: Reading): AST.Root {
  // Svelte expects preprocessors to have run, and would refuse SCSS. These blocks are read from the source instead.
  const markup = source.text.replace(BLOCK, (all, opening?: string, _?: string, content = "", closing?: string) =>
    closing ? opening + blank(content) : all,
  );
  const plain = withPlainScriptTags(source, markup);
  try {
    return parse(plain, { modern: true });
  } catch (error) {
    const { name, position, message } = error as CompileError & Error;
    if (name !== "CompileError") throw error;
    throw new SyntaxFault(source.lineAt(position?.[0] ?? 0), message.replace(/\nhttps:.*/s, ""));
  }
}

export function readSvelte(reading: Reading): void {
  const { module, instance, css, fragment } = parseComponent(reading);
  const embedded = (block: AST.Script | AST.CSS.StyleSheet): Embedded => ({
    content: {
      start: openingOf(reading, block as object as Tag).end,
      end: reading.source.text.lastIndexOf("</", block.end - 1),
    },
    attribute: (name) => plainAttribute(block, name),
  });
  // One `lang="ts"` holds for both scripts.
  if (module) readScriptElement(reading, embedded(module), "elsewhere", "ts");
  if (instance) readScriptElement(reading, embedded(instance), "render", "ts");
  if (css) readStyleElement(reading, embedded(css));
  readFragment(reading, fragment, TOP);
}
