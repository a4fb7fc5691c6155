import { hasUnknown, isNativeControl, mayHoldControl, roleOf } from "../../elements/semantics.js";
import { isNamed, keywordOf, mayBeOn, mayHave, utilitiesOf, wordsOf } from "../../elements/tree.js";
import { anyInside, selfOrAround } from "../../kin.js";
import { type Branch, canShowTogether, type Element, type Handler, type SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";

const INERT_TAG = /^(div|span|p|li|tr|td|th|img|svg|i|b|strong|h[1-6]|section|article|header|footer)$/;
// Any other role says that it is no control, or that it is an item of a widget which handles the keys for it.
const ACTION_ROLES = ["button", "link", "checkbox", "switch"];
const ITEM_ROLES = ["tab", "menuitem"];
const BACKDROP = /\b(backdrop|overlay|scrim|mask|underlay|shade|dimmer|modal( (background|bg|container|wrapper))?)$/;
const FILLING_UTILITIES = [["inset-0"], ["top-0", "right-0", "bottom-0", "left-0"]];
const CONTROL_COMPONENT = /\b(button|btn)\b(?! (group|row|bar))|\b(link|trigger|item)$/;
const CALLS = /[\w$.]+\([^()]*\)/g;
const HIGHLIGHT = /\b(active|selected|highlight(ed)?|focused|current)\b/;
/** So many controls with one action are not compared one by one: any of them may show with the element. */
const MOST_TWINS = 100;

const isInControl = selfOrAround(isControl);
const isInKeyed = selfOrAround(({ handlers }) => handlers.some(isKeyHandler));
const holdsKbd = anyInside((node) => node.kind === "element" && node.tag === "kbd");

/** What in a file listens for keys. */
interface Keys {
  isHeardByScript: boolean;
  isHeardByElement: boolean;
}

export const semanticAction: Rule = {
  id: "a11y/semantic-action",
  severity: "blocking",
  summary: "An element acts on a click, but the keyboard cannot reach or operate it.",
  remedy: "Use a <button>, or an <a href> if it leads somewhere.",
  *check(file) {
    const controls = controlsByAction(file);
    const keys = keysIn(file);
    for (const element of file.elements) {
      const click = element.handlers.find(isAction);
      if (!click || !isPlainElement(element) || isBackdrop(element) || isGrip(element)) continue;
      if (mayTakeKeys(element, keys) || isRepeatedBy(controls, element, click)) continue;
      // The click may only go on to a control around it, or bubble up from one inside.
      if (!isInControl(element.parent) && !mayHoldControl(element, file)) yield element;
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
  if (mayBeOn(element, "contenteditable") || (role && !isActionRole(role, element))) return false;
  return element.tag === "a" ? !mayHave(element, "href") : INERT_TAG.test(element.tag);
}

function isActionRole(role: string, element: Element): boolean {
  // A widget can move to an item only by focusing it, or by pointing at its id.
  const isUnreachable = !mayHave(element, "tabindex") && !mayHave(element, "id");
  return ACTION_ROLES.includes(role) || (ITEM_ROLES.includes(role) && isUnreachable);
}

/** Clicking it dismisses something, which Escape or a close button also does. */
function isBackdrop(element: Element): boolean {
  const utilities = utilitiesOf(element);
  const fills = FILLING_UTILITIES.some((needed) => needed.every((name) => utilities.includes(name)));
  return isNamed(element, BACKDROP) || (fills && roleOf(element) === undefined);
}

/** An empty area that is there for fingers alone. */
function isGrip({ children, handlers }: Element): boolean {
  return children.length === 0 && handlers.some(({ event }) => event.startsWith("touch"));
}

function isKeyHandler({ event }: Handler): boolean {
  return event.startsWith("key");
}

function keysIn({ script, elements }: SourceFile): Keys {
  return {
    isHeardByScript: script.listeners.some(isKeyHandler),
    isHeardByElement: elements.some(({ handlers }) => handlers.some(isKeyHandler)),
  };
}

function mayTakeKeys(element: Element, { isHeardByScript, isHeardByElement }: Keys): boolean {
  // An item of a list that arrow keys move through, with the focus on the item or left in a field.
  if (keywordOf(element, "tabindex") === "-1") return true;
  if (mayBeHighlighted(element) && (isHeardByScript || isHeardByElement)) return true;
  // A script mounts an editor here, from which focus bubbles up.
  if (element.handlers.some(({ event }) => event === "focusin") || namesShortcut(element)) return true;
  return mayHave(element, "tabindex") && (isHeardByScript || isInKeyed(element));
}

function mayBeHighlighted(element: Element): boolean {
  return hasUnknown(element, "class") && HIGHLIGHT.test(wordsOf(element.evidence));
}

function namesShortcut(element: Element): boolean {
  return element.attributes.some(({ evidence }) => /shortcut|hotkey|^accesskey/i.test(evidence)) || holdsKbd(element);
}

/** Where a control has each handler, and each call inside one. */
function controlsByAction({ elements }: SourceFile): Map<string, Set<Branch>> {
  const controls = new Map<string, Set<Branch>>();
  for (const { handlers, branch } of elements.filter((element) => element.handlers.length > 0 && isControl(element))) {
    for (const action of handlers.flatMap(({ evidence }) => [evidence, ...(evidence.match(CALLS) ?? [])])) {
      controls.set(action, (controls.get(action) ?? new Set<Branch>()).add(branch));
    }
  }
  return controls;
}

function isRepeatedBy(controls: ReadonlyMap<string, Set<Branch>>, element: Element, click: Handler): boolean {
  const branches = controls.get(actionOf(click) ?? click.evidence) ?? new Set<Branch>();
  return branches.size > MOST_TWINS || [...branches].some((branch) => canShowTogether(branch, element.branch));
}

/** The handler's code, if it is one call: `save(item)` in `onClick={() => save(item)}`. */
function actionOf({ evidence }: Handler): string | undefined {
  return /^[^=]+=["{](?:\(\) => )?([\w$.]+\([^()]*\))["}]$/.exec(evidence)?.[1];
}

function isControl(element: Element): boolean {
  if (element.isComponent) return CONTROL_COMPONENT.test(wordsOf(element.tag));
  return element.tag === "a" ? mayHave(element, "href") : element.tag === "label" || isNativeControl(element);
}
