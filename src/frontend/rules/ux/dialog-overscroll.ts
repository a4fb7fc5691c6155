import { attributeOf, type Element, type SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";
import {
  declarationsOf,
  earliest,
  elementsOf,
  isOpenEnded,
  namesOf,
  type Style,
  type Subject,
  stylesOf,
  subjectsOf,
  withAncestors,
} from "../../styles/subjects.js";

const DIALOG = /dialog|modal|drawer|bottom-?sheet/i;

function scrollingOf(subject: Subject, file: SourceFile): Style[] {
  const scrolling = stylesOf(subject, /^overflow(-y)?$/).filter(({ value }) => /(auto|scroll)$/.test(value));
  if (scrolling.length === 0 || isOpenEnded(subject)) return [];
  const around = elementsOf(subject, file).flatMap(withAncestors);
  return DIALOG.test(subject.selector) || around.some((element) => DIALOG.test(namesOf(element))) ? scrolling : [];
}

/** A `<dialog>` scrolls without being told to. One with a class may be styled from another file. */
function isBareDialog(element: Element): boolean {
  return (
    element.tag === "dialog" &&
    attributeOf(element, "class").kind === "absent" &&
    attributeOf(element, "style").kind === "absent"
  );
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
    return linksStyles(file) ? [] : earliest(file.elements.filter(isBareDialog));
  },
};
