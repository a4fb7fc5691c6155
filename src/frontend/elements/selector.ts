import selectorParser, { type Node } from "postcss-selector-parser";
import { attributeOf, type Element } from "../model.js";

const TRANSPARENT = /^:(is|where|global|deep|slotted|local)$/;

/** What a selector asks of one element. The alternatives of `:is()` and its like are merged in. */
export interface Compound {
  tags: string[];
  /** Classes and ids. */
  names: string[];
  attributes: Map<string, string>;
  /** Pseudo-classes and pseudo-elements, each with its argument. */
  states: string[];
  /** It has `&`, which stands for an element that the sheet does not name. */
  isHost: boolean;
}

/** From the outermost to the subject. None for a selector that only a preprocessor can finish. */
export function compoundsOf(selector: string): Compound[] {
  if (/[#@$]\{|[$%]\w/.test(selector)) return [];
  let parts: Node[];
  try {
    parts = selectorParser().astSync(selector).first.nodes;
  } catch {
    // Its errors are untyped, and a browser drops such a rule too.
    return [];
  }
  const groups: Node[][] = [[]];
  for (const part of parts) {
    if (part.type === "combinator") groups.push([]);
    else groups.at(-1)?.push(part);
  }
  return groups.map((group) => {
    const compound: Compound = { tags: [], names: [], attributes: new Map(), states: [], isHost: false };
    addParts(compound, group);
    return compound;
  });
}

function addParts(compound: Compound, parts: readonly Node[]): void {
  for (const part of parts) {
    if (part.type === "tag") compound.tags.push(part.value.toLowerCase());
    else if (part.type === "class" || part.type === "id") compound.names.push(part.value);
    else if (part.type === "attribute") compound.attributes.set(part.attribute.toLowerCase(), part.value ?? "");
    else if (part.type === "nesting") compound.isHost = true;
    else if (part.type === "pseudo" && TRANSPARENT.test(part.value)) {
      for (const { nodes } of part.nodes) {
        addParts(compound, nodes.slice(nodes.findLastIndex(({ type }) => type === "combinator") + 1));
      }
    } else if (part.type === "pseudo") compound.states.push(String(part).trim().toLowerCase());
  }
}

/** Judged by tag, classes and id alone. False for a compound that has none of them. */
export function picksOut({ tags, names }: Compound, element: Element): boolean {
  const own = [...element.classes.map(({ name }) => name), attributeOf(element, "id").attribute?.text];
  return (
    tags.length + names.length > 0 &&
    (tags.length === 0 || tags.includes(element.tag)) &&
    names.every((name) => own.includes(name))
  );
}
