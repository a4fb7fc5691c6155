import { hasUnknown, isPicture, isTabStop, isUndisplayed, looksLikeMarkup, roleOf } from "../../elements/semantics.js";
import {
  ancestorsOf,
  descendantsOf,
  isNamed,
  keywordOf,
  mayBeOn,
  mayHave,
  walk,
  wordsOf,
} from "../../elements/tree.js";
import { canShowTogether, type Element, type Handler, type Node, type SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";
import { withAncestors } from "../../styles/subjects.js";

const INERT_TAG = /^(div|span|p|li|tr|td|th|img|svg|i|b|strong|h[1-6]|section|article|header|footer)$/;
// Any other role says that it is no control, or that it is an item of a widget which handles the keys for it.
const ACTION_ROLES = ["button", "link", "checkbox", "switch"];
const BACKDROP = /\b(backdrop|overlay|scrim|mask|underlay|shade|dimmer|modal( (background|bg|container|wrapper))?)$/;
const HIGHLIGHT = /\b(active|selected|highlight(ed)?|focused|current)\b/;

export const semanticAction: Rule = {
  id: "a11y/semantic-action",
  severity: "blocking",
  summary: "An element acts on a click, but the keyboard cannot reach or operate it.",
  remedy: "Use a <button>, or an <a href> if it leads somewhere.",
  *check(file) {
    for (const element of file.elements) {
      const click = element.handlers.find(isAction);
      if (!click || !isPlainElement(element) || isBackdrop(element)) continue;
      if (!mayTakeKeys(element, file) && !hasKeyboardTwin(element, click, file)) yield element;
    }
  },
};

/** With `self` or `outside` it answers a click beside something; with `capture` it only watches. */
function isAction({ event, effect, modifiers, evidence }: Handler): boolean {
  // An empty function stands for an action that is still to be written.
  const acts = effect === "acts" || /=>\s*\{\s*\}/.test(evidence);
  return event === "click" && acts && !modifiers.some((name) => /^(self|outside|away|capture)$/.test(name));
}

function isPlainElement(element: Element): boolean {
  if (element.isComponent || hasUnknown(element, "role") || mayBeOn(element, "aria-hidden")) return false;
  const role = roleOf(element);
  if (mayBeOn(element, "contenteditable") || (role && !ACTION_ROLES.includes(role))) return false;
  return element.tag === "a" ? !mayHave(element, "href") : INERT_TAG.test(element.tag);
}

/** Clicking it dismisses something, which Escape or a close button also does. */
function isBackdrop(element: Element): boolean {
  // UnoCSS lets utilities be written as attributes.
  const utilities = [...element.classes, ...element.attributes].map(({ name }) => name);
  return isNamed(element, BACKDROP) || (utilities.includes("inset-0") && roleOf(element) === undefined);
}

function mayTakeKeys(element: Element, file: SourceFile): boolean {
  const listens = (elements: readonly Element[]): boolean =>
    [...elements.flatMap(({ handlers }) => handlers), ...file.script.listeners].some(({ event }) =>
      event.startsWith("key"),
    );
  // An item of a list that arrow keys move through, with the focus on the item or left in a field.
  if (keywordOf(element, "tabindex") === "-1" || (mayBeHighlighted(element) && listens(file.elements))) return true;
  return namesShortcut(element) || (mayHave(element, "tabindex") && listens(withAncestors(element)));
}

function mayBeHighlighted(element: Element): boolean {
  return hasUnknown(element, "class") && HIGHLIGHT.test(wordsOf(element.evidence));
}

function namesShortcut(element: Element): boolean {
  return (
    element.attributes.some(({ evidence }) => /shortcut|hotkey|^accesskey/i.test(evidence)) ||
    descendantsOf(element).some(({ tag }) => tag === "kbd")
  );
}

/** A click may only bubble up from a control inside, go on to one around it, or repeat what another control does. */
function hasKeyboardTwin(element: Element, click: Handler, file: SourceFile): boolean {
  const isControl = (one: Element): boolean =>
    one.isComponent
      ? /\b(button|link|trigger|item)$/.test(wordsOf(one.tag))
      : /^(a|button|label|summary)$/.test(one.tag);
  const repeats = (other: Element): boolean =>
    other !== element &&
    other.handlers.some(({ evidence }) => evidence === click.evidence) &&
    (isControl(other) || other.tag === "input") &&
    canShowTogether(other.branch, element.branch);
  return (
    ancestorsOf(element).some(isControl) ||
    [...walk(element.children)].some((node) => mayBeControl(node, file)) ||
    file.elements.some(repeats)
  );
}

function mayBeControl(node: Node, file: SourceFile): boolean {
  if (node.kind !== "element") return node.kind === "unknown" && looksLikeMarkup(node);
  if (node.isComponent) return !isPicture(node);
  return (isTabStop(node) || hasUnknown(node, "tabindex")) && !isUndisplayed(node, file);
}
