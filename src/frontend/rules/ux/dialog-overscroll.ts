import { selfOrAround } from "../../kin.js";
import { attributeOf, type Element, type SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";
import { anyFound } from "../../styles/finder.js";
import {
  declarationsOf,
  earliest,
  elementsOf,
  hasStyle,
  isOpenEnded,
  namesOf,
  type Style,
  type Subject,
  stylesOf,
  subjectsOf,
} from "../../styles/subjects.js";
import { targetOf } from "../../styles/target.js";

const DIALOG = /dialog|modal|drawer|bottom-?sheet/i;

const anyInDialog = anyFound(selfOrAround((element) => DIALOG.test(namesOf(element))));

function scrollingOf(subject: Subject, file: SourceFile): Style[] {
  const scrolling = stylesOf(subject, /^overflow(-y)?$/).filter(({ value }) => /(auto|scroll)$/.test(value));
  if (scrolling.length === 0 || isOpenEnded(subject)) return [];
  return DIALOG.test(subject.selector) || anyInDialog(elementsOf(subject, file)) ? scrolling : [];
}

/** With classes or styles that cannot be seen, it may have what is asked. */
function isPlainDialog(element: Element): boolean {
  const role = attributeOf(element, "role").attribute?.text ?? "";
  return (
    !element.isComponent &&
    (element.tag === "dialog" || /^(alert)?dialog$/.test(role)) &&
    ["class", "style"].every((name) => attributeOf(element, name).kind !== "unknown")
  );
}

/** A `<dialog>` scrolls without being told to. */
function stylesDialog(subject: Subject): boolean {
  if (!subject.selector.includes("dialog") || isOpenEnded(subject) || hasStyle(subject, /^overflow/)) return false;
  const { tag, pseudoElement } = targetOf(subject.selector);
  return tag === "dialog" && !pseudoElement;
}

function linksStyles({ elements, script }: SourceFile): boolean {
  return (
    elements.some(
      (element) => element.tag === "link" && attributeOf(element, "rel").attribute?.text === "stylesheet",
    ) || script.imports.some(({ text }) => /\.(s?css|less)$/.test(text))
  );
}

export const dialogOverscroll: Rule = {
  id: "ux/dialog-overscroll",
  severity: "advisory",
  summary: "Scrolling past the end of a dialog scrolls the page behind it.",
  remedy: "Add overscroll-behavior: contain (overscroll-contain in Tailwind) to the part that scrolls.",
  check(file) {
    if (
      declarationsOf(file).some(({ property, value }) => property.startsWith("overscroll-behavior") && value !== "auto")
    )
      return [];
    const scrolling = subjectsOf(file).flatMap((subject) => scrollingOf(subject, file));
    if (scrolling.length > 0) return earliest(scrolling);
    const styled = subjectsOf(file).flatMap((subject) => (stylesDialog(subject) ? subject.styles : []));
    return earliest([...styled, ...(linksStyles(file) ? [] : file.elements.filter(isPlainDialog))]);
  },
};
