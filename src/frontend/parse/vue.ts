import type { Node as Code } from "@babel/types";
import type {
  DirectiveNode,
  ElementNode,
  ExpressionNode,
  RootNode,
  SourceLocation,
  TemplateChildNode,
} from "@vue/compiler-dom";
import { parse } from "@vue/compiler-dom/dist/compiler-dom.esm-browser.js";
import type { Element } from "../model.js";
import { addAttribute, addHandler, addSpread, unknownValue } from "./attributes.js";
import { readContent } from "./content.js";
import { type Embedded, readScriptElement, readStyleElement } from "./embedded.js";
import { decodeEntities } from "./entities.js";
import { eventOf, parseInlineHandler } from "./handlers.js";
import { parseCode, type Snippet } from "./javascript.js";
import {
  addElement,
  addText,
  addUnknown,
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
import { matchAt, type Span, SyntaxFault } from "./source.js";

const STRUCTURAL = /^(if|else-if|else|for|show|slot|pre|once|memo|cloak)$/;
const PLAIN_ELEMENT = 0;

const spanOf = ({ start, end }: SourceLocation): Span => ({ start: start.offset, end: end.offset });
const isElement = (node: TemplateChildNode): node is ElementNode => "tag" in node;

function snippetOf(expression: ExpressionNode | undefined): Snippet | undefined {
  const text = expression && "content" in expression ? expression.content : "";
  return expression && text.trim() ? { text, start: expression.loc.start.offset } : undefined;
}

function codeOf({ source }: Reading, expression: ExpressionNode | undefined): Code | undefined {
  const snippet = snippetOf(expression);
  return snippet && parseCode(source, snippet);
}

function directiveOf({ props }: ElementNode, name: string): DirectiveNode | undefined {
  return props.find((prop): prop is DirectiveNode => "modifiers" in prop && prop.name === name);
}

function plainAttribute({ props }: ElementNode, name: string): string | undefined {
  const found = props.find((prop) => "nameLoc" in prop && prop.name === name);
  return found && "value" in found ? found.value?.content : undefined;
}

function openingOf({ source }: Reading, { loc, props, tag }: ElementNode): Span {
  const last = props.at(-1)?.loc.end.offset ?? loc.start.offset + 1 + tag.length;
  return { start: loc.start.offset, end: last + matchAt(/[^>]*>/y, source.text, last).length };
}

function readDirective(reading: Reading, element: Element, spot: Spot, directive: DirectiveNode): void {
  const { name, arg, exp } = directive;
  const span = spanOf(directive.loc);
  const argument = arg && "isStatic" in arg && arg.isStatic ? arg.content : undefined;
  if (name === "on" && argument) {
    const snippet = snippetOf(exp);
    const code = snippet && parseInlineHandler(reading.source, snippet);
    const modifiers = directive.modifiers.map(({ content }) => content);
    addHandler(reading, element, { event: argument.toLowerCase(), modifiers, code, span });
    return;
  }
  if (name === "on" && arg) element.hasSpread = true;
  else if (!STRUCTURAL.test(name)) {
    const code = codeOf(reading, exp);
    if (name === "on" || (name === "bind" && !argument)) addSpread(reading, element, spot, code);
    else if (name === "bind" && argument) addAttribute(reading, element, spot, argument, { pieces: [{ code }], span });
    else {
      if (code) readCode(reading, code, spot.place);
      const given = name === "html" || name === "text" ? "innerHTML" : `use:${name}`;
      addAttribute(reading, element, spot, name === "model" ? (argument ?? "value") : given, unknownValue(span));
    }
  }
}

function readProps(reading: Reading, element: Element, spot: Spot, { props }: ElementNode): void {
  for (const prop of props) {
    if ("modifiers" in prop) {
      readDirective(reading, element, spot, prop);
      continue;
    }
    const span = spanOf(prop.loc);
    const quote = Number(/^["']/.test(prop.value?.loc.source ?? ""));
    // From the source, since Vue folds the lines of `class`.
    const text = decodeEntities(prop.value?.loc.source.slice(quote, -quote || undefined) ?? "");
    const value = { text, start: (prop.value?.loc.start.offset ?? span.end) + quote };
    const event = !element.isComponent && eventOf(prop.name);
    if (event) {
      const code = parseInlineHandler(reading.source, value);
      addHandler(reading, element, { event, code, falseCancels: true, span });
    } else addAttribute(reading, element, spot, prop.name, { pieces: [value], span });
  }
}

/** Where the element shows, and where a following `v-else` does. */
function spotsIf(reading: Reading, spot: Spot, condition: ExpressionNode | undefined): [Spot, Spot] {
  const code = codeOf(reading, condition);
  if (code) readCode(reading, code, spot.place);
  return forkSpot(reading, spot, snippetOf(condition)?.text);
}

function readElement(reading: Reading, node: ElementNode, outer: Spot): void {
  let spot = outer;
  const [loop, shown, slot] = ["for", "show", "slot"].map((name) => directiveOf(node, name));
  const list = codeOf(reading, loop?.forParseResult?.source);
  if (list) readCode(reading, list, spot.place);
  if (loop) [spot] = loopSpots(reading, spot);
  if (shown) [spot] = spotsIf(reading, spot, shown.exp);
  const opening = openingOf(reading, node);
  if (node.tag === "slot") {
    readChildren(reading, node, slotFallback(reading, spot, opening));
  } else if (node.tag === "template") {
    const isDetached = slot?.arg !== undefined && slot.arg.loc.source !== "default";
    readChildren(reading, node, insideWrapper(reading, { ...spot, isDetached }, opening));
  } else if (node.tag !== "style" && node.tag !== "script") {
    const element = addElement(reading, spot, node.tag, node.tagType !== PLAIN_ELEMENT, opening);
    readProps(reading, element, spot, node);
    readChildren(reading, node, inside(element, spot));
  }
}

function readChildren(reading: Reading, { children }: ElementNode, spot: Spot): void {
  let otherwise = spot;
  for (const node of children) {
    if (isElement(node)) {
      const [first, next] = [directiveOf(node, "if"), directiveOf(node, "else-if")];
      let here = directiveOf(node, "else") ? otherwise : spot;
      if (first || next) [here, otherwise] = spotsIf(reading, first ? spot : otherwise, (first ?? next)?.exp);
      readElement(reading, node, here);
    } else if ("content" in node && typeof node.content === "string") {
      addText(reading, spot, node.content, node.loc.start.offset);
    } else if ("content" in node) {
      const code = codeOf(reading, node.content as ExpressionNode);
      if (code) readContent(reading, code, spot);
      else addUnknown(reading, spot, spanOf(node.loc));
    }
  }
}

function parseComponent({ source }: Reading): RootNode {
  return parse(source.text, {
    parseMode: "sfc",
    comments: false,
    decodeEntities,
    onWarn: () => undefined,
    onError({ message, loc }) {
      throw new SyntaxFault(source.lineAt(loc?.start.offset ?? 0), message.replace(/\.$/, ""));
    },
  });
}

export function readVue(reading: Reading): void {
  const blocks = parseComponent(reading).children.filter(isElement);
  for (const block of blocks) {
    if (!block.innerLoc) continue;
    const embedded: Embedded = { content: spanOf(block.innerLoc), attribute: (name) => plainAttribute(block, name) };
    if (block.tag === "style") readStyleElement(reading, embedded);
    if (block.tag === "script") readScriptElement(reading, embedded, "render");
  }
  for (const template of blocks.filter(({ tag }) => tag === "template")) {
    const lang = plainAttribute(template, "lang") || "html";
    const line = reading.source.lineAt(template.loc.start.offset);
    if (lang === "html") readChildren(reading, template, TOP);
    else reading.file.unread.push({ line, cause: `templates in ${lang} are not read, only HTML` });
  }
}
