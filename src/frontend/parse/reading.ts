import type { Node as Code } from "@babel/types";
import { oneLine } from "../../base/text.js";
import type { Branch, Element, Node, Place, SourceFile } from "../model.js";
import { matchAt, type Source, type Span, SyntaxFault } from "./source.js";

/** Chromium's limit. It also keeps rules that walk the tree within the stack. */
const MAX_DEPTH = 512;

/** One file, while its model is being filled. */
export interface Reading {
  source: Source;
  file: SourceFile;
  /** The fork of each condition, by its source. */
  forks: Map<unknown, number>;
  /** What each name in the scripts stands for; undefined when it can change or is declared twice. */
  bindings: Map<string, Code | undefined>;
  /** Scripts whose names are not in `bindings` yet. Many files never need them. */
  unbound: Code[];
  /** Calls such as `cn(…)` and `css({…})`, which give styles of their own unless an element has taken them. */
  styleCalls: Code[];
  taken: Set<Code>;
  /** Adds `code` to the tree if it is markup, and says whether it was. */
  readMarkup(reading: Reading, code: Code, spot: Spot): boolean;
}

/** Where the next node goes. */
export interface Spot {
  parent: Element | undefined;
  branch: Branch;
  place: Place;
  depth: number;
  isDetached: boolean;
}

export const TOP: Spot = { parent: undefined, branch: [], place: "render", depth: 0, isDetached: false };

/**
 * The two ways on from a conditional. Conditions with the same source share a fork, so `{open && …}` is known to
 * exclude `{!open && …}`.
 */
export function fork({ forks }: Reading, branch: Branch, condition?: string): [Branch, Branch] {
  if (branch.length >= MAX_DEPTH) throw new SyntaxFault(1, `Conditions are nested over ${MAX_DEPTH} deep`);
  const negated = condition && /^!([\w$.?]+)$/.exec(condition.trim())?.[1];
  const key = negated || (condition?.trim() ?? Symbol());
  const id = forks.get(key) ?? forks.size;
  forks.set(key, id);
  const taking = (arm: number): Branch => [...branch, { fork: id, arm }];
  return negated ? [taking(1), taking(0)] : [taking(0), taking(1)];
}

export function forkSpot(reading: Reading, spot: Spot, condition?: string): [Spot, Spot] {
  const [then, otherwise] = fork(reading, spot.branch, condition);
  return [
    { ...spot, branch: then },
    { ...spot, branch: otherwise },
  ];
}

/** A loop's body, and what shows when the list is empty. */
export function loopSpots(reading: Reading, spot: Spot): [Spot, Spot] {
  const [body, empty] = forkSpot(reading, spot);
  return [{ ...body, place: "loop" }, empty];
}

export function inside(element: Element, { place, depth }: Spot): Spot {
  return { parent: element, branch: element.branch, place, depth: depth + 1, isDetached: false };
}

export function refuseDepth(source: Source, depth: number, offset: number): void {
  if (depth >= MAX_DEPTH) throw new SyntaxFault(source.lineAt(offset), `Elements are nested over ${MAX_DEPTH} deep`);
}

function append({ file }: Reading, node: Node): void {
  (node.parent?.children ?? file.roots).push(node);
}

/** `opening` is the start tag. A name with a hyphen is a custom element, whatever the syntax takes it for. */
export function addElement(reading: Reading, spot: Spot, name: string, isComponent: boolean, opening: Span): Element {
  refuseDepth(reading.source, spot.depth, opening.start);
  const { line, evidence } = reading.source.locate(opening);
  const element: Element = {
    kind: "element",
    tag: isComponent ? name : name.toLowerCase(),
    isComponent: isComponent || name.includes("-"),
    attributes: [],
    hasSpread: false,
    handlers: [],
    classes: [],
    children: [],
    parent: spot.parent,
    branch: spot.branch,
    isDetached: spot.isDetached,
    line,
    evidence,
  };
  append(reading, element);
  reading.file.elements.push(element);
  return element;
}

/** Where the children of a wrapper that renders nothing go. A detached one stays in the tree, to keep them together. */
export function insideWrapper(reading: Reading, spot: Spot, opening: Span): Spot {
  if (spot.isDetached) return inside(addElement(reading, spot, "#fragment", false, opening), spot);
  refuseDepth(reading.source, spot.depth, opening.start);
  return { ...spot, depth: spot.depth + 1 };
}

export function addText(reading: Reading, { parent, branch }: Spot, decoded: string, start: number): void {
  const text = oneLine(decoded);
  if (!text) return;
  // HTML's parser counts a tag that it ignores as part of the text round it.
  const line = reading.source.lineAt(start + matchAt(/(?:\s+|<\/?[a-z][^<>]*>)*/iy, reading.source.text, start).length);
  const node = { kind: "text", text, line, parent, branch } as const;
  append(reading, node);
  reading.file.texts.push(node);
}

export function addUnknown(reading: Reading, { parent, branch }: Spot, span: Span): void {
  append(reading, { kind: "unknown", ...reading.source.locate(span), parent, branch });
}

/** Adds a `<slot>`, whose content is the caller's, and gives the spot of its fallback. */
export function slotFallback(reading: Reading, spot: Spot, opening: Span): Spot {
  addUnknown(reading, spot, opening);
  return insideWrapper(reading, forkSpot(reading, spot)[1], opening);
}
