import { attributeOf, type Element, type SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";
import { reachesPhones } from "../../styles/conditions.js";
import { anyFound } from "../../styles/finder.js";
import {
  elementsOf,
  hasStyle,
  isOpenEnded,
  type Style,
  type Subject,
  stylesOf,
  subjectsOf,
} from "../../styles/subjects.js";
import { targetOf } from "../../styles/target.js";
import { pixels } from "../../styles/values.js";

const SMALL = 32;
const OVERLAY = /::?(before|after)$/;
const CONTROL_TAG = /^(a|button|summary)$|Button$/;
const CONTROL_ROLE = /^(button|link|tab|menuitem)$/;
/** `.icon-button` and `.btn--small`, but not `.button-icon`. */
const CONTROL_CLASS = /(^|[-_])(btn|button)(--[\w-]+)?$|[a-z](Btn|Button)$/;

function isControl(element: Element): boolean {
  return CONTROL_TAG.test(element.tag) || CONTROL_ROLE.test(attributeOf(element, "role").attribute?.text ?? "");
}

const anyControl = anyFound(isControl);

function stylesControl(subject: Subject, file: SourceFile): boolean {
  const elements = elementsOf(subject, file);
  if (subject.element || elements.length > 0) return anyControl(elements);
  const { tag = "", role = "", classes, pseudoElement } = targetOf(subject.selector);
  return (
    !pseudoElement &&
    (CONTROL_TAG.test(tag) || CONTROL_ROLE.test(role) || classes.some((name) => CONTROL_CLASS.test(name)))
  );
}

/** The style that makes one side small, unless another may make it larger on a phone. */
function smallSide(subject: Subject, size: RegExp): Style | undefined {
  const sizes = stylesOf(subject, size).filter(({ block }) => reachesPhones(block));
  if (!sizes.every(({ value }) => pixels(value) <= SMALL)) return undefined;
  // One pixel square is how a control is hidden until it has focus.
  return sizes.find(({ property, value }) => !property.startsWith("min-") && pixels(value) > 1);
}

/** Padding adds to the size of anything but a button, unless a reset such as Tailwind's says otherwise. */
function mayBePadded(subject: Subject): boolean {
  if (subject.element || hasStyle(subject, /^box-sizing$/, /border-box/)) return false;
  return (
    hasStyle(subject, /^padding/, /[1-9]|var|[$@]/) &&
    (targetOf(subject.selector).tag !== "button" || hasStyle(subject, /^box-sizing$/))
  );
}

/** A positioned `::before` or `::after` is the usual way to widen the area that takes the tap. */
function widenedAmong(subjects: readonly Subject[]): (subject: Subject) => boolean {
  const widened = new Map<Element | undefined, Set<string>>();
  for (const overlay of subjects) {
    const { selector, element } = overlay;
    if (!OVERLAY.test(selector) || !hasStyle(overlay, /^(inset|top)/)) continue;
    widened.set(element, (widened.get(element) ?? new Set<string>()).add(selector.replace(OVERLAY, "")));
  }
  return ({ selector, element }) => widened.get(element)?.has(selector) ?? false;
}

export const smallTarget: Rule = {
  id: "touch/small-target",
  severity: "advisory",
  summary: "A control is 32 px square or less, which is hard to hit with a finger.",
  remedy: "Make it 44 px square, at least under @media (pointer: coarse); its icon can stay small.",
  *check(file) {
    const subjects = subjectsOf(file);
    const isWidened = widenedAmong(subjects);
    for (const subject of subjects) {
      const width = smallSide(subject, /^(min-)?(width|inline-size)$/);
      const height = width && smallSide(subject, /^(min-)?(height|block-size)$/);
      if (!width || !height || isOpenEnded(subject) || !stylesControl(subject, file)) continue;
      if (mayBePadded(subject) || isWidened(subject)) continue;
      const both = new Set([width.evidence, height.evidence]);
      yield {
        line: Math.min(width.line, height.line),
        evidence: [...both].join(width.evidence.includes(": ") ? "; " : " "),
      };
    }
  },
};
