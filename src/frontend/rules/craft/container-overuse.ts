import type { Rule } from "../../rule.js";
import { isFullRadius, shadowsOf } from "../../styles/paint.js";
import { firstOfMany, isFloating, type Style, type Subject, stylesOf, subjectsOf } from "../../styles/subjects.js";

const LEAST_ROUNDED = 8;
const LEAST_RAISED = 4;
const NOT_A_CONTAINER = /^(button|input|select|textarea|img|kbd|code)$|btn|button|thumb/i;

function roundedCorners(subject: Subject): Style | undefined {
  return stylesOf(subject, /^border-radius$/).find(
    ({ value }) => !/^(0|0px|50%|inherit)$/.test(value) && !isFullRadius(value),
  );
}

/** A ring or a hairline is a border, and a menu or a dialog has good reason for its shadow. */
function restingShadow(subject: Subject): Style | undefined {
  if (isFloating(subject)) return undefined;
  return stylesOf(subject, /^box-shadow$/).find(
    (style) =>
      !style.isState &&
      (/^(var\(|[$@])/.test(style.value) || shadowsOf(style).some(({ blur, isInset }) => blur > 0 && !isInset)),
  );
}

export const containerOveruse: Rule = {
  id: "craft/container-overuse",
  severity: "advisory",
  summary: "Many boxes here are rounded and raised, so none stands out.",
  remedy: "Group content with spacing, headings or a divider, and keep shadows for what floats above the page.",
  check(file) {
    const boxes = subjectsOf(file).filter(({ selector, element }) => !NOT_A_CONTAINER.test(element?.tag ?? selector));
    if (firstOfMany(boxes.map(roundedCorners), LEAST_ROUNDED).length === 0) return [];
    return firstOfMany(boxes.map(restingShadow), LEAST_RAISED);
  },
};
