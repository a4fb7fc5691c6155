import selectorParser, { type Node, type Selector } from "postcss-selector-parser";

/** What a selector asks of the element that it styles: the part after its last combinator. */
export interface Target {
  tag?: string;
  id?: string;
  classes: string[];
  role?: string;
  /** It also asks for an attribute or a state, such as `[open]` or `:has(dialog)`. */
  isNarrowed: boolean;
  pseudoElement?: string;
}

/** These only wrap a selector. */
const WRAPPERS = /^:(global|deep|slotted|is|where)$/;
const PSEUDO_ELEMENT = /^(::(?!v-deep)|:(before|after)$)/;

export function targetOf(selector: string): Target {
  const target: Target = { classes: [], isNarrowed: false };
  for (const node of lastCompound(parseSelector(selector))) {
    if (node.type === "tag") target.tag = node.value.toLowerCase();
    else if (node.type === "id") target.id = node.value;
    else if (node.type === "class") target.classes.push(node.value);
    else if (node.type === "attribute" && node.attribute === "role") target.role = node.value;
    else if (node.value === ":root") target.tag = "html";
    else if (PSEUDO_ELEMENT.test(node.value ?? "")) target.pseudoElement = node.value?.replace(/^:+/, "");
    else target.isNarrowed = true;
  }
  return target;
}

function parseSelector(selector: string): Selector | undefined {
  try {
    return selectorParser().astSync(selector).first;
  } catch {
    // Interpolation, or a mixin's parameters. The parser's errors have no class of their own.
    return undefined;
  }
}

function lastCompound(selector: Selector | undefined): Node[] {
  const nodes = selector?.nodes ?? [];
  return nodes
    .slice(nodes.findLastIndex(({ type }) => type === "combinator") + 1)
    .flatMap((node) =>
      node.type === "pseudo" && WRAPPERS.test(node.value) && node.length === 1 ? lastCompound(node.first) : node,
    );
}
