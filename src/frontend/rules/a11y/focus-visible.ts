import { hasFocusUtility, removesOutline, shownFocusIn } from "../../elements/focus.js";
import { type Compound, compoundsOf, picksOut } from "../../elements/selector.js";
import { hasUnknown, isTabStop, isTextType, mayTakeText } from "../../elements/semantics.js";
import { wordsOf } from "../../elements/tree.js";
import type { Condition, Element, SourceFile, StyleBlock } from "../../model.js";
import type { Rule } from "../../rule.js";
import { hasUnseen } from "../../styles/declaration.js";

/** The tags that a class is likely to sit on, by the last word of its name. */
const TAG_OF_WORD = new Map([
  ...["button", "btn", "cta", "toggle"].map((word) => [word, "button"] as const),
  ...["input", "checkbox", "radio", "range"].map((word) => [word, "input"] as const),
  ["link", "a"],
]);
const CONTROL_TAGS = ["a", "button", "select", "summary"];
const STATE_OF_KEYBOARD_FOCUS = /^:(focus|focus-visible|link|any-link|enabled|(first|last|nth)-.*|not\((?!.*focus).*)$/;
// Sheets that tell the mouse from the keyboard by a class on the root.
const INPUT_MODE = /mouse|pointer|touch|keyboard|tabbing|whatin|js-focus-visible|:not\([^)]*focus/i;

export const focusVisible: Rule = {
  id: "a11y/focus-visible",
  severity: "blocking",
  summary: "A control's focus outline is removed, and nothing in this file takes its place.",
  remedy: "Keep the outline, or draw an outline or ring on :focus-visible beside this style.",
  *check(file) {
    let shown: Compound[] | undefined;
    for (const block of file.styles) {
      const removal = block.declarations.find(removesOutline);
      if (!removal || hasUnseen(block) || !block.conditions.every(holdsForKeyboard)) continue;
      shown ??= shownFocusIn(file);
      if (losesFocus(block, file, shown)) yield removal;
    }
  },
};

function holdsForKeyboard({ kind, text }: Condition): boolean {
  if (kind === "variant") return /^(focus|focus-visible|dark|sm|md|lg|\d?xl)$/.test(text);
  return (kind === "media" || kind === "container") && !/print|hover|pointer|forced-colors/.test(text);
}

function losesFocus(block: StyleBlock, file: SourceFile, shown: readonly Compound[]): boolean {
  if (block.element) return hasNoIndicator(block.element, shown);
  return block.selectors.some((selector) => {
    const subject = compoundsOf(selector).at(-1);
    if (!subject || INPUT_MODE.test(selector) || !mayHaveKeyboardFocus(subject)) return false;
    if (shown.some((other) => mayCover(other, subject))) return false;
    const elements = file.elements.filter((element) => picksOut(subject, element));
    if (elements.length > 0) return elements.some((element) => hasNoIndicator(element, shown));
    return namesControl(subject, compoundsOf(selector).length > 1);
  });
}

function hasNoIndicator(element: Element, shown: readonly Compound[]): boolean {
  // A caret shows where focus is.
  if (!isTabStop(element) || mayTakeText(element) || hasUnknown(element, "class")) return false;
  return (
    !hasFocusUtility(element) &&
    !element.handlers.some(({ event }) => event.startsWith("focus")) &&
    !shown.some((compound) => coversAny(compound) || picksOut(compound, element))
  );
}

function mayHaveKeyboardFocus({ states, attributes }: Compound): boolean {
  return (
    states.every((state) => STATE_OF_KEYBOARD_FOCUS.test(state)) &&
    attributes.get("tabindex") !== "-1" &&
    !attributes.has("disabled")
  );
}

function tagsOf({ tags, names, attributes }: Compound): string[] {
  if (tags.length > 0) return tags;
  // In `.btn-primary` the first word names the control; in `.button-group` it does not.
  const words = names.map((name) =>
    wordsOf(name.replace(/--.*|-(primary|secondary|danger|ghost)$/, ""))
      .split(" ")
      .at(-1),
  );
  return [...words, attributes.get("role")].flatMap((word) => TAG_OF_WORD.get(word ?? "") ?? []);
}

/** Containers that only a script focuses are right to have no outline, so a class must say that it is a control. */
function namesControl(subject: Compound, isScoped: boolean): boolean {
  const { tags, names, attributes } = subject;
  if (isUniversal(subject)) return true;
  if (tagsOf(subject).some((tag) => CONTROL_TAGS.includes(tag))) return true;
  const type = attributes.get("type");
  if (type) return !isTextType(type);
  // A bare `input` takes in checkboxes and buttons too. A narrower one is most often a text field.
  return tags.includes("input") && names.length === 0 && !isScoped;
}

function isUniversal({ tags, names, attributes, isHost }: Compound): boolean {
  return tags.length + names.length + attributes.size === 0 && !isHost;
}

/** Which elements lie inside a `:focus-within` cannot be told from a sheet. */
function coversAny(shown: Compound): boolean {
  return shown.tags.length + shown.names.length === 0 || shown.states.some((state) => /within|^:has/.test(state));
}

function mayCover(shown: Compound, subject: Compound): boolean {
  if (coversAny(shown) || isUniversal(subject)) return true;
  if (shown.names.length > 0 && subject.names.length > 0) {
    // `.btn` and `.btn-primary` sit on one element.
    return shown.names.some((a) => subject.names.some((b) => a.startsWith(b) || b.startsWith(a)));
  }
  const tags = tagsOf(subject);
  return tags.length === 0 || tagsOf(shown).some((tag) => tags.includes(tag));
}
