import { anyInside, selfOrAround } from "../kin.js";
import type { Declaration, Element, SourceFile, StyleBlock } from "../model.js";
import { perObject } from "../remember.js";
import { hasUnseen } from "../styles/declaration.js";
import { type Target, targetOf } from "../styles/target.js";
import { likelyTagOf, namesIn } from "./targets.js";
import { utilitiesOf } from "./tree.js";

const NOTHING = /^(none|0(px|r?em)?)$/i;
const DRAWS =
  /^(outline(-style|-width|-color)?$|box-shadow|border(?!.*radius)|background|color|text-|opacity|filter|transform|scale|font-weight|fill|stroke|content|display|visibility|--)/;
// Scripts mark focus too: `.is-focused`, `[data-focus-visible]`, `[data-highlighted]`.
const FOCUS_STATE = /:focus|[.[](is-|has-|data-)?(focus|highlighted)|-+focused/i;
const UTILITY_DRAWS_NOTHING =
  /^!?(outline-(none|hidden|0|transparent|offset-.*)|(ring|border|ring-offset)-0|shadow-none|z-.*)!?$/;

/** Not `transparent`: people write that to keep an outline in forced colours, beside a ring of their own. */
function removesOutline({ property, value }: Declaration): boolean {
  if (!/^outline(-style|-width)?$/.test(property)) return false;
  const parts = value.replace(/\(.*\)/, "").split(" ");
  return parts.some((part) => NOTHING.test(part));
}

/** The declaration that leaves the block without an outline. */
export function outlineRemovalIn({ declarations }: StyleBlock): Declaration | undefined {
  const last = declarations.findLast(({ property }) => property === "outline" || property === "outline-style");
  return declarations.find((one) => removesOutline(one) && (one.property === "outline-width" || one === last));
}

function draws(declaration: Declaration): boolean {
  const { property, value } = declaration;
  return DRAWS.test(property) && !NOTHING.test(value) && value !== "transparent" && !removesOutline(declaration);
}

function isFocusVariant({ conditions }: StyleBlock): boolean {
  return conditions.some(({ kind, text }) => kind === "variant" && text.includes("focus"));
}

/** The target of each selector that draws something on focus. One that names nothing may be any element. */
export function shownFocusIn(file: SourceFile): Target[] {
  return file.styles
    .filter((block) => !block.element && (hasUnseen(block) || block.declarations.some(draws)))
    .flatMap((block) =>
      block.selectors.flatMap((selector) => (isFocusVariant(block) ? targetOf(selector) : focusedIn(selector))),
    );
}

function prefixesOf(name: string): string[] {
  return Array.from(name, (_, index) => name.slice(0, index + 1));
}

/** Tells whether one of the shown targets may be the same element as another target. */
export function coverOf(shown: readonly Target[]): (target: Target) => boolean {
  const names = new Set(shown.flatMap(namesIn));
  const prefixes = new Set([...names].flatMap(prefixesOf));
  const tags = new Set(shown.map(likelyTagOf));
  const bareTags = new Set(shown.filter((target) => namesIn(target).length === 0).map(({ tag }) => tag));
  return (target) => {
    const ours = namesIn(target);
    // `.btn` and `.btn-primary` sit on one element.
    if (ours.some((name) => prefixes.has(name) || prefixesOf(name).some((prefix) => names.has(prefix)))) return true;
    const theirs = ours.length > 0 ? bareTags : tags;
    const tag = likelyTagOf(target);
    return tag === undefined ? theirs.size > 0 : theirs.has(tag);
  };
}

function focusedIn(selector: string): Target[] {
  const asserted = selector.replace(/:not\([^()]*\)/g, "");
  const state = FOCUS_STATE.exec(asserted);
  if (!state) return [];
  // Which elements lie inside a `:focus-within` cannot be told from a sheet.
  const isAround = /:focus-within|:has\(/.test(asserted);
  return [targetOf(isAround ? "*" : asserted.slice(0, state.index) || "*")];
}

const drawsInside = anyInside((inner) => inner.kind === "element" && drawsOn(inner, /(group|in)-.*focus/));
const drawsAround = selfOrAround((outer) => drawsOn(outer, /focus-within|(has|\*|&).*focus/));
const drawsForPeer = perObject(({ children }: Element) =>
  children.some((child) => child.kind === "element" && drawsOn(child, /peer-.*focus/)),
);

/** By utility classes, of any framework, on the element or on those around and inside it. */
export function hasFocusUtility(element: Element): boolean {
  const isPeer = element.classes.some(({ name }) => name.startsWith("peer"));
  return (
    drawsOn(element, /focus|highlighted/) ||
    drawsInside(element) ||
    (isPeer && !!element.parent && drawsForPeer(element.parent)) ||
    drawsAround(element.parent)
  );
}

function drawsOn(element: Element, variant: RegExp): boolean {
  // A class such as `focus-ring` has no variant, and counts whole.
  return utilitiesOf(element).some((name) => {
    const colon = name.lastIndexOf(":");
    if (colon === -1) return name !== "autofocus" && variant.test(name);
    return variant.test(name.slice(0, colon)) && !UTILITY_DRAWS_NOTHING.test(name.slice(colon + 1));
  });
}
