import { anyInside, selfOrAround } from "../kin.js";
import { attributeOf, type Element, type SourceFile, type Unknown } from "../model.js";
import { perObject } from "../remember.js";
import { isOn, keywordOf, mayBeOn, mayHave, ownStylesOf, wordsOf } from "./tree.js";

const CONTROLS = new Set(["button", "input", "select", "textarea", "summary"]);
// A date or time field highlights the part that is being typed.
const TEXT_TYPE = /^(text|search|email|tel|url|password|number|date|time|datetime-local|month|week)$/;
const WORDS_COMPONENT = /\b(badge|text|typography|heading|title)$|^(trans|formatted \w+)$/;
const ICON_SET = /icon|lucide|feather|phosphor/;
const SHOWS_AGAIN = /:(block|inline|flex|grid|table|contents)/;
const MARKUP_NAME = /\b(slot|child|children|html|render|content|body|outlet|component|element|node)s?\b/;
const HIDING = /^(display: ?none|visibility: ?hidden)\b/;

/** The first word of `role`; the rest are fallbacks. */
export function roleOf(element: Element): string | undefined {
  return keywordOf(element, "role")?.split(/\s+/)[0];
}

export function isPresentational(element: Element): boolean {
  return ["none", "presentation"].includes(roleOf(element) ?? "");
}

export function hasUnknown(element: Element, name: string): boolean {
  return attributeOf(element, name).kind === "unknown";
}

/** Whether the attribute may hold more than white space. */
export function mayHaveText(element: Element, name: string): boolean {
  return mayHave(element, name) && keywordOf(element, name) !== "";
}

export function mayHaveAriaName(element: Element): boolean {
  return ["aria-label", "aria-labelledby", "title"].some((name) => mayHaveText(element, name));
}

export function isNativeControl({ tag }: Element): boolean {
  return tag === "a" || CONTROLS.has(tag);
}

/** Whether Tab is sure to stop at it. */
export function isTabStop(element: Element): boolean {
  if (element.isComponent || isOn(element, "disabled")) return false;
  const tabindex = attributeOf(element, "tabindex").attribute;
  if (tabindex) return Number.parseInt(tabindex.text ?? "", 10) >= 0;
  if (element.tag === "a") return attributeOf(element, "href").attribute !== undefined;
  return CONTROLS.has(element.tag) && keywordOf(element, "type") !== "hidden";
}

export function isTextType(type: string): boolean {
  return TEXT_TYPE.test(type);
}

/** Whether one may type in it, so that it shows a caret. */
export function mayTakeText(element: Element): boolean {
  if (element.tag === "input") return isTextType(keywordOf(element, "type") ?? "text");
  return element.tag === "textarea" || mayBeOn(element, "contenteditable");
}

/** By its own attribute or styles, at every width and in every state. */
export function isUndisplayed(element: Element, file: SourceFile): boolean {
  if (element.classes.some(({ name }) => SHOWS_AGAIN.test(name))) return false;
  const showing = ownStylesOf(element, file).flatMap(({ declarations, conditions, branch }) =>
    declarations
      .filter(({ property }) => property === "display" || property === "visibility")
      .map(({ property, value }) => conditions.length === 0 && !branch?.length && HIDING.test(`${property}:${value}`)),
  );
  return showing.length > 0 ? showing.every(Boolean) : isOn(element, "hidden");
}

const unspokenIn = perObject((file: SourceFile) =>
  selfOrAround((one) => {
    const ariaHidden = attributeOf(one, "aria-hidden").attribute;
    return (ariaHidden && ariaHidden.text !== "false") || isUndisplayed(one, file);
  }),
);

/** Whether a screen reader may never meet it. An ancestor's spread alone is too weak a reason. */
export function mayBeUnspoken(element: Element, file: SourceFile): boolean {
  return unspokenIn(file)(element);
}

/** Whether unknown content is named like markup that someone else supplies, and not like a piece of text. */
export function looksLikeMarkup(content: Unknown): boolean {
  return MARKUP_NAME.test(wordsOf(content.evidence));
}

/** A component that draws a picture, and so holds no control and no heading. */
export function isPicture(element: Element): boolean {
  if (!element.isComponent || element.handlers.length > 0) return false;
  if (/\b(icon|svg|logo|avatar|image|img|spinner|emoji)$|^icon\b(?!.*\b(button|link))/.test(wordsOf(element.tag))) {
    return true;
  }
  // Icon sets name their components for what they show: <Trash size={16} />, <X className="h-4 w-4" />.
  const isSmall = ({ name }: { name: string }): boolean => /^(size|h)-[2-8](\.5)?$/.test(name);
  const onlyLooks = element.attributes.every(({ name }) => /^(class|size|color|stroke-?width|aria-hidden)$/.test(name));
  const isSized = element.classes.some(isSmall) || /^\d/.test(keywordOf(element, "size") ?? "");
  return element.children.length === 0 && !element.hasSpread && onlyLooks && isSized;
}

const iconNamesIn = perObject(
  ({ script }: SourceFile) =>
    new Set(script.imports.flatMap(({ text, evidence }) => (ICON_SET.test(text) ? evidence.split(/\W+/) : []))),
);

/** A component that shows only a picture, or words and its own children. */
function addsNoControl(component: Element, file: SourceFile): boolean {
  const { tag, handlers, hasSpread } = component;
  if (handlers.length > 0) return false;
  if (isPicture(component) || (!hasSpread && WORDS_COMPONENT.test(wordsOf(tag)))) return true;
  return iconNamesIn(file).has(tag);
}

const controlHoldersIn = perObject((file: SourceFile) =>
  anyInside((node) => {
    if (node.kind !== "element") return node.kind === "unknown" && looksLikeMarkup(node);
    if (node.isComponent) return !addsNoControl(node, file);
    return (isTabStop(node) || hasUnknown(node, "tabindex")) && !isUndisplayed(node, file);
  }),
);

/** Whether a control may lie inside it. */
export function mayHoldControl(element: Element, file: SourceFile): boolean {
  return controlHoldersIn(file)(element);
}
