import { hasUnknown, isPicture, isPresentational, looksLikeMarkup, roleOf } from "../../elements/semantics.js";
import { keywordOf, mayBeOn, walk, wordsOf } from "../../elements/tree.js";
import { selfOrAround } from "../../kin.js";
import { canShowTogether, type Element, implies, type Node } from "../../model.js";
import type { Rule } from "../../rule.js";

const HOLDS_NO_HEADING = /^(h[1-6]|p|span|button|label|code|pre|em|strong|small|time|select|textarea|svg|title)$/;
/** Past so many conditional headings in a row, what comes before counts as unknown. */
const MOST_LOOKED_BACK = 200;

const holdsNoHeading = selfOrAround(({ tag }) => HOLDS_NO_HEADING.test(tag));

/** A heading, or something that may hold one of any level. */
interface Mark {
  node: Node;
  level: number | "any";
}

export const headingOrder: Rule = {
  id: "a11y/heading-order",
  severity: "blocking",
  summary: "A heading is more than one level deeper than the heading before it.",
  remedy: "Use the next level down, and set its size with CSS.",
  *check(file) {
    if (file.elements.filter((element) => typeof levelOf(element) === "number").length < 2) return;
    const outlines = new Map<Element | undefined, Mark[]>();
    for (const node of walk(file.roots)) {
      const level = levelOf(node) ?? (mayHoldHeading(node) ? "any" : undefined);
      if (level === undefined) continue;
      const scope = scopeOf(node);
      const before = outlines.get(scope) ?? [];
      if (node.kind === "element" && level !== "any" && skipsLevel(node, level, before)) yield node;
      before.push({ node, level });
      outlines.set(scope, before);
    }
  },
};

function levelOf(node: Node): Mark["level"] | undefined {
  if (node.kind !== "element" || node.isComponent) return undefined;
  const tagLevel = /^h([1-6])$/.exec(node.tag)?.[1];
  if ((!tagLevel && roleOf(node) !== "heading") || isPresentational(node)) return undefined;
  if (hasUnknown(node, "aria-level") || mayBeOn(node, "aria-hidden")) return "any";
  return Number(keywordOf(node, "aria-level") ?? tagLevel) || "any";
}

function mayHoldHeading(node: Node): boolean {
  if (node.kind === "text" || (node.kind === "element" && (!node.isComponent || isPicture(node)))) return false;
  if (node.kind === "element" && isPlainControl(node)) return false;
  if (holdsNoHeading(node.parent)) return false;
  // An expression that is all of its parent's content is taken for text, unless its name says otherwise.
  return node.kind === "element" || node.parent?.children.length !== 1 || looksLikeMarkup(node);
}

function isPlainControl({ tag, children }: Element): boolean {
  const isWorded = children.length > 0 && children.every(({ kind }) => kind === "text");
  return isWorded && /\b(button|btn|link|badge)$/.test(wordsOf(tag));
}

/** Headings follow each other only within one piece of markup, one dialog or one component's children. */
function scopeOf(node: Node): Element | undefined {
  if (node.kind === "element" && node.isDetached) return node;
  let around = node.parent;
  while (around && !startsOutline(around)) around = around.parent;
  return around;
}

function startsOutline(element: Element): boolean {
  return element.isDetached || element.isComponent || element.tag === "dialog" || roleOf(element) === "dialog";
}

/** True only when no heading that may come just before it would make it right. */
function skipsLevel(heading: Element, level: number, before: readonly Mark[]): boolean {
  let skipsSometimes = false;
  for (let index = before.length - 1; index >= 0; index--) {
    if (before.length - index > MOST_LOOKED_BACK) return false;
    const { node, level: earlier } = before[index] as Mark;
    if (!canShowTogether(node.branch, heading.branch)) continue;
    if (earlier === "any" || earlier >= level - 1) return false;
    if (implies(heading.branch, node.branch)) return true;
    // Two unrelated conditions may be each other's opposite, so one must follow from the other.
    skipsSometimes ||= implies(node.branch, heading.branch);
  }
  return skipsSometimes;
}
