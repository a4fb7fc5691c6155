import type { Declaration, Element, SourceFile, StyleBlock } from "../model.js";
import { hasUnseen } from "../styles/declaration.js";
import { type Target, targetOf } from "../styles/target.js";
import { ancestorsOf, descendantsOf } from "./tree.js";

const NOTHING = /^(none|0(px|r?em)?)$/i;
const DRAWS =
  /^(outline(-style|-width|-color)?$|box-shadow|border(?!.*radius)|background|color|text-|opacity|filter|transform|scale|font-weight|fill|stroke|content|display|visibility|--)/;
// Scripts mark focus too: `.is-focused`, `[data-focus-visible]`, `[data-highlighted]`.
const FOCUS_STATE = /:focus|[.[](is-|has-|data-)?(focus|highlighted)|-+focused/i;
const UTILITY_DRAWS_NOTHING =
  /^!?(outline-(none|hidden|0|transparent|offset-.*)|(ring|border|ring-offset)-0|shadow-none|z-.*)!?$/;

/** Not `transparent`: people write that to keep an outline in forced colours, beside a ring of their own. */
export function removesOutline({ property, value }: Declaration): boolean {
  const parts = value.replace(/\(.*\)/, "").split(" ");
  return /^outline(-style|-width)?$/.test(property) && parts.some((part) => NOTHING.test(part));
}

function draws(declaration: Declaration): boolean {
  const { property, value } = declaration;
  return DRAWS.test(property) && !NOTHING.test(value) && value !== "transparent" && !removesOutline(declaration);
}

function isFocusVariant({ conditions }: StyleBlock): boolean {
  return conditions.some(({ kind, text }) => kind === "variant" && text.includes("focus"));
}

/** What the file's style sheets show the focus of. A target that names nothing may be any element. */
export function shownFocusIn(file: SourceFile): Target[] {
  return file.styles
    .filter((block) => !block.element && (hasUnseen(block) || block.declarations.some(draws)))
    .flatMap((block) =>
      block.selectors.flatMap((selector) => (isFocusVariant(block) ? targetOf(selector) : focusedIn(selector))),
    );
}

function focusedIn(selector: string): Target[] {
  const asserted = selector.replace(/:not\([^()]*\)/g, "");
  const state = FOCUS_STATE.exec(asserted);
  if (!state) return [];
  // Which elements lie inside a `:focus-within` cannot be told from a sheet.
  const isAround = /:focus-within|:has\(/.test(asserted);
  return [targetOf(isAround ? "*" : asserted.slice(0, state.index) || "*")];
}

/** By utility classes, of any framework, on the element or on those around and inside it. */
export function hasFocusUtility(element: Element): boolean {
  const isPeer = element.classes.some(({ name }) => name.startsWith("peer"));
  const siblings = (isPeer && element.parent?.children.filter((node) => node.kind === "element")) || [];
  return (
    drawsOn(element, /focus|highlighted/) ||
    descendantsOf(element).some((inner) => drawsOn(inner, /(group|in)-.*focus/)) ||
    siblings.some((sibling) => drawsOn(sibling, /peer-.*focus/)) ||
    ancestorsOf(element).some((outer) => drawsOn(outer, /focus-within|(has|\*|&).*focus/))
  );
}

function drawsOn(element: Element, variant: RegExp): boolean {
  // UnoCSS lets utilities be written as attributes. A class such as `focus-ring` has no variant, and counts whole.
  return [...element.classes, ...element.attributes].some(({ name }) => {
    const colon = name.lastIndexOf(":");
    if (colon === -1) return name !== "autofocus" && variant.test(name);
    return variant.test(name.slice(0, colon)) && !UTILITY_DRAWS_NOTHING.test(name.slice(colon + 1));
  });
}
