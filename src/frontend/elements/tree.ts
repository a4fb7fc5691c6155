import { groupBy } from "../../base/records.js";
import { attributeOf, type Element, type Node, type SourceFile, type StyleBlock } from "../model.js";
import { perObject, perText } from "../remember.js";

/** The nodes and all that they hold, in source order. */
export function* walk(nodes: readonly Node[]): Generator<Node> {
  const pending = nodes.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    if (node.kind === "element") for (const child of node.children.toReversed()) pending.push(child);
  }
}

/** An attribute's value, trimmed and in lower case, when it is known. */
export function keywordOf(element: Element, name: string): string | undefined {
  const value = attributeOf(element, name);
  return value.kind === "known" ? value.text.trim().toLowerCase() : undefined;
}

/** Whether the attribute is written out, or may come from a spread. */
export function mayHave(element: Element, name: string): boolean {
  return attributeOf(element, name).kind !== "absent";
}

/** Only these are turned off by the word: `muted="false"` still mutes. */
function saysFalse(element: Element, name: string): boolean {
  return /^(aria-|contenteditable$)/.test(name) && keywordOf(element, name) === "false";
}

/** Whether a boolean attribute is sure to be set. */
export function isOn(element: Element, name: string): boolean {
  return keywordOf(element, name) !== undefined && !saysFalse(element, name);
}

export function mayBeOn(element: Element, name: string): boolean {
  return mayHave(element, name) && !saysFalse(element, name);
}

/** `saveButton`, `SaveButton` and `save__button` all give `save button`. */
export const wordsOf = perText((name) =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[^a-z\d]+/gi, " ")
    .trim()
    .toLowerCase(),
);

/** Tests the words of each name that the author chose for an element: its component, id and classes. */
export function isNamed(element: Element, pattern: RegExp): boolean {
  const fits = (name: string | undefined): boolean => !!name && pattern.test(wordsOf(name));
  return (
    (element.isComponent && fits(element.tag)) ||
    fits(attributeOf(element, "id").attribute?.text) ||
    element.classes.some(({ name }) => fits(name))
  );
}

/** The names that may be utility classes. UnoCSS lets them be written as attributes too. */
export function utilitiesOf({ classes, attributes }: Element): string[] {
  return [...classes, ...attributes].map(({ name }) => name);
}

const stylesByElement = perObject(({ styles }: SourceFile) => groupBy(styles, ({ element }) => element));

/** The blocks that come from the element's classes and `style`. */
export function ownStylesOf(element: Element, file: SourceFile): StyleBlock[] {
  return stylesByElement(file).get(element) ?? [];
}
