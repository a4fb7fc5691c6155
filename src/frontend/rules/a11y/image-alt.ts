import {
  hasUnknown,
  isPresentational,
  mayBeUnspoken,
  mayHaveAriaName,
  mayHaveText,
  roleOf,
} from "../../elements/semantics.js";
import { keywordOf, mayHave } from "../../elements/tree.js";
import { selfOrAround } from "../../kin.js";
import { attributeOf, type Element } from "../../model.js";
import type { Rule } from "../../rule.js";

const isInPicture = selfOrAround((element) => roleOf(element) === "img");

export const imageAlt: Rule = {
  id: "a11y/image-alt",
  severity: "blocking",
  summary: "An image has no text alternative.",
  remedy: 'Say what it shows in alt (aria-label for role="img"), or give it alt="" if it only decorates.',
  check: (file) =>
    file.elements.filter(
      (element) =>
        lacksOwnText(element) &&
        !mayHaveAriaName(element) &&
        !mayBeUnspoken(element, file) &&
        // The parts of one picture are not read out.
        !isInPicture(element.parent),
    ),
};

function lacksOwnText(element: Element): boolean {
  if (element.isComponent) return false;
  if (element.tag === "img") return !mayHaveText(element, "alt") && !mayBeDecoration(element);
  if (element.tag === "input") return keywordOf(element, "type") === "image" && !mayHaveText(element, "alt");
  return roleOf(element) === "img" && !mayHaveSvgTitle(element);
}

function mayBeDecoration(image: Element): boolean {
  if (attributeOf(image, "alt").attribute?.text === "" || hasUnknown(image, "role")) return true;
  // Browsers ignore a presentation role on what can take focus.
  return isPresentational(image) && !mayHave(image, "tabindex");
}

function mayHaveSvgTitle({ tag, children }: Element): boolean {
  return (
    tag === "svg" &&
    children.some(
      (child) => child.kind === "unknown" || (child.kind === "element" && (child.isComponent || child.tag === "title")),
    )
  );
}
