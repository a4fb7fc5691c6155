import { hasFocusUtility, removesOutline, shownFocusIn } from "../../elements/focus.js";
import {
  hasUnknown,
  isNativeControl,
  isTabStop,
  isTextType,
  mayHoldControl,
  mayTakeText,
  roleOf,
} from "../../elements/semantics.js";
import { namesNothing, wordsOf } from "../../elements/tree.js";
import type { Condition, Element, SourceFile, StyleBlock } from "../../model.js";
import type { Rule } from "../../rule.js";
import { hasUnseen } from "../../styles/declaration.js";
import { picksOut, type Target, targetOf } from "../../styles/target.js";

/** The tag that a class is likely to sit on. In `.btn-primary` the first word names it; in `.button-group` none does. */
const TAG_BY_NAME: [string, RegExp][] = [
  ["button", /\b(button|btn|cta|toggle)( (primary|secondary|danger|ghost))?$/],
  ["a", /\blink$/],
  ["select", /\bselect$/],
];
const NOT_KEYBOARD_FOCUS = /:(hover|active|disabled|target|focus-within|-\w)|\[(disabled|tabindex\W+-1)/;
// Sheets that tell the mouse from the keyboard, by `:focus-visible` or by a class on the root.
const INPUT_MODE = /:not\([^)]*focus|mouse|pointer|touch|keyboard|tabbing|whatin|js-focus-visible/i;
const EVERY_ELEMENT = /(^|[\s>])(\*|\*?:focus(-visible)?)$/;
/** It takes in checkboxes and buttons too, while a narrower `input` is most often a text field. */
const EVERY_INPUT = /^input(:focus(-visible)?)?$/;

export const focusVisible: Rule = {
  id: "a11y/focus-visible",
  severity: "blocking",
  summary: "A control's focus outline is removed, and nothing in this file takes its place.",
  remedy: "Keep the outline, or draw an outline or ring on :focus-visible beside this style.",
  *check(file) {
    // The focus style may be in the part that was not read.
    if (file.unread.length > 0) return;
    let shown: Target[] | undefined;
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

function losesFocus({ element, selectors }: StyleBlock, file: SourceFile, shown: readonly Target[]): boolean {
  if (element) return hasNoIndicator(element, file, shown);
  return selectors.some((selector) => {
    if (NOT_KEYBOARD_FOCUS.test(selector) || INPUT_MODE.test(selector)) return false;
    const target = targetOf(selector);
    if (target.pseudoElement || shown.some((other) => mayCover(other, target))) return false;
    const elements = namesNothing(target) ? [] : file.elements.filter((candidate) => picksOut(target, candidate));
    return elements.length > 0
      ? elements.some((one) => hasNoIndicator(one, file, shown))
      : namesControl(selector, target);
  });
}

function hasNoIndicator(element: Element, file: SourceFile, shown: readonly Target[]): boolean {
  // A caret shows where focus is.
  if (!isTabStop(element) || mayTakeText(element) || hasUnknown(element, "class")) return false;
  return (
    !isContainer(element, file) &&
    !hasFocusUtility(element) &&
    !element.handlers.some(({ event }) => event.startsWith("focus")) &&
    !shown.some((target) => picksOut(target, element))
  );
}

/** A menu or panel that takes focus when it opens, to pass it on to what it holds. */
function isContainer(element: Element, file: SourceFile): boolean {
  if (isNativeControl(element)) return false;
  const role = roleOf(element);
  return role ? !/^(button|link|checkbox|switch|radio|slider|tab)$/.test(role) : mayHoldControl(element, file);
}

/** A container that only a script focuses is right to have no outline, so a selector must say that it is a control. */
function namesControl(selector: string, target: Target): boolean {
  if (EVERY_ELEMENT.test(selector) || EVERY_INPUT.test(selector)) return true;
  const type = /\[type=\W?(\w+)\S*$/.exec(selector)?.[1];
  if (type) return !isTextType(type);
  return target.tag ? /^(a|button|select|summary)$/.test(target.tag) : likelyTagOf(target) !== undefined;
}

function namesIn({ id, classes }: Target): string[] {
  return id ? [id, ...classes] : classes;
}

function likelyTagOf(target: Target): string | undefined {
  const names = [...namesIn(target), target.role ?? ""].map((name) => wordsOf(name.replace(/--.*/, "")));
  return target.tag ?? TAG_BY_NAME.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0];
}

function mayCover(shown: Target, removed: Target): boolean {
  if (namesNothing(shown)) return true;
  const [theirs, ours] = [namesIn(shown), namesIn(removed)];
  if (theirs.length > 0 && ours.length > 0) {
    // `.btn` and `.btn-primary` sit on one element.
    return theirs.some((a) => ours.some((b) => a.startsWith(b) || b.startsWith(a)));
  }
  const tag = likelyTagOf(removed);
  return tag === undefined || tag === likelyTagOf(shown);
}
