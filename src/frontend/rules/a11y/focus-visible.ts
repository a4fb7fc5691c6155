import { coverOf, hasFocusUtility, outlineRemovalIn, shownFocusIn } from "../../elements/focus.js";
import {
  hasUnknown,
  isNativeControl,
  isTabStop,
  isTextType,
  mayHoldControl,
  mayTakeText,
  roleOf,
} from "../../elements/semantics.js";
import { likelyTagOf, namesIn, namesNothing, wordsIn } from "../../elements/targets.js";
import type { Condition, Element, SourceFile, StyleBlock } from "../../model.js";
import type { Rule } from "../../rule.js";
import { hasUnseen } from "../../styles/declaration.js";
import { anyFound, elementFinder, unionOf } from "../../styles/finder.js";
import { type Target, targetOf } from "../../styles/target.js";

const NOT_KEYBOARD_FOCUS = /:(hover|active|disabled|target|focus-within|-\w)|\[(disabled|tabindex\W+-1)/;
// Sheets that tell the mouse from the keyboard, by `:focus-visible` or by a class on the root.
const INPUT_MODE = /:not\([^)]*focus|mouse|pointer|touch|keyboard|tabbing|whatin|js-focus-visible/i;
const EVERY_ELEMENT = /(^|[\s>])(\*|\*?:focus(-visible)?)$/;
/** It takes in checkboxes and buttons too, while a narrower `input` is most often a text field. */
const EVERY_INPUT = /^input(:focus(-visible)?)?$/;
const OUTER_NAME = /(?<=[.#])[\w-]+(?=[\s>])/g;
/** Text fields, and what a script focuses only to pass the focus on. */
const NEEDS_NO_OUTLINE =
  /\b(input|field|text(area|box)?|search|editor|editable|(prose|code) ?mirror|cm|modal|dialog|pop(over|up)|drawer|sheet|menu|dropdown|list(box)?|tree|grid|table|panel?|overlay|container|wrap(per)?|group|content|body|main|root|app|page|section|view(port)?|canvas|heading|title)( \w+)?$/;

export const focusVisible: Rule = {
  id: "a11y/focus-visible",
  severity: "blocking",
  summary: "A control's focus outline is removed, and nothing in this file takes its place.",
  remedy: "Keep the outline, or draw a ring on :focus-visible beside this style: other files' rings are not seen.",
  check(file) {
    // The focus style may be in the part that was not read.
    if (file.unread.length > 0) return [];
    const removals = file.styles.flatMap((block) => {
      const removal = outlineRemovalIn(block);
      return removal && !hasUnseen(block) && block.conditions.every(holdsForKeyboard) ? { block, removal } : [];
    });
    if (removals.length === 0) return [];
    const losesFocus = judgeOf(file);
    return removals.filter(({ block }) => losesFocus(block)).map(({ removal }) => removal);
  },
};

function holdsForKeyboard({ kind, text }: Condition): boolean {
  if (kind === "variant") return /^(focus|focus-visible|dark|sm|md|lg|\d?xl)$/.test(text);
  return (kind === "media" || kind === "container") && !/print|hover|pointer|forced-colors/.test(text);
}

/** Tells whether a block that removes the outline leaves a control with no sign of focus. */
function judgeOf(file: SourceFile): (block: StyleBlock) => boolean {
  const shown = shownFocusIn(file);
  if (shown.some(namesNothing)) return () => false;
  const [find, isCovered] = [elementFinder(file), coverOf(shown)];
  const ringed = unionOf(shown.map(find));
  const unmarked = new Set(file.elements.filter((element) => !ringed.has(element) && hasNoIndicator(element, file)));
  const anyUnmarked = anyFound((one) => unmarked.has(one));
  const outerNames = new Set(
    file.styles.flatMap(({ selectors }) => selectors.flatMap((one) => one.match(OUTER_NAME) ?? [])),
  );
  const reachesControl = (selector: string): boolean => {
    if (NOT_KEYBOARD_FOCUS.test(selector) || INPUT_MODE.test(selector)) return false;
    const target = targetOf(selector);
    if (target.pseudoElement || isCovered(target)) return false;
    const elements = find(target);
    return elements.length > 0 ? anyUnmarked(elements) : namesControl(selector, target, outerNames);
  };
  return (block) => (block.element ? unmarked.has(block.element) : block.selectors.some(reachesControl));
}

function hasNoIndicator(element: Element, file: SourceFile): boolean {
  // A caret shows where focus is.
  if (!isTabStop(element) || mayTakeText(element) || hasUnknown(element, "class")) return false;
  return (
    !isContainer(element, file) &&
    !hasFocusUtility(element) &&
    !element.handlers.some(({ event }) => event.startsWith("focus"))
  );
}

/** A menu or panel that takes focus when it opens, to pass it on to what it holds. */
function isContainer(element: Element, file: SourceFile): boolean {
  if (isNativeControl(element)) return false;
  const role = roleOf(element);
  return role ? !/^(button|link|checkbox|switch|radio|slider|tab)$/.test(role) : mayHoldControl(element, file);
}

/** For a selector whose markup is in another file. */
function namesControl(selector: string, target: Target, outerNames: ReadonlySet<string>): boolean {
  if (EVERY_ELEMENT.test(selector) || EVERY_INPUT.test(selector)) return true;
  const type = /\[type=\W?([\w-]+)\S*$/.exec(selector)?.[1];
  if (type) return !isTextType(type);
  const tag = likelyTagOf(target);
  if (tag) return /^(a|button|select|summary)$/.test(tag);
  // A bare `.card` may never take focus, and what has styled parts may be a container.
  return (
    /:focus(-visible)?$/.test(selector) &&
    namesIn(target).length > 0 &&
    !namesIn(target).some((name) => outerNames.has(name)) &&
    !wordsIn(target).some((name) => NEEDS_NO_OUTLINE.test(name))
  );
}
