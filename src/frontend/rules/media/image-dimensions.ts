import { hasUnknown, isUndisplayed } from "../../elements/semantics.js";
import { mayHave, ownStylesOf, utilitiesOf } from "../../elements/tree.js";
import type { Element, SourceFile, StyleBlock } from "../../model.js";
import type { Rule } from "../../rule.js";
import { hasUnseen } from "../../styles/declaration.js";
import { elementFinder, unionOf } from "../../styles/finder.js";
import { targetOf } from "../../styles/target.js";

export const imageDimensions: Rule = {
  id: "media/image-dimensions",
  severity: "advisory",
  summary: "An image has no size until it loads, so the page shifts.",
  remedy: "Give it width and height attributes, or an aspect-ratio.",
  check(file) {
    const images = file.elements.filter(
      (element) => element.tag === "img" && !(mayHave(element, "width") && mayHave(element, "height")),
    );
    if (images.length === 0) return [];
    const targets = file.styles
      .filter((block) => !block.element && reservesRoom(block))
      .flatMap(({ selectors }) => selectors.map(targetOf));
    const sized = unionOf(targets.map(elementFinder(file)));
    return images.filter((image) => !mayBeSized(image, file) && !sized.has(image));
  },
};

function mayBeSized(image: Element, file: SourceFile): boolean {
  const styles = ownStylesOf(image, file);
  return (
    styles.some(reservesRoom) ||
    isUndisplayed(image, file) ||
    hasUnknown(image, "class") ||
    (hasUnknown(image, "style") && styles.length === 0) ||
    utilitiesOf(image).some((name) => /^(h|size|aspect)-(?!auto)/.test(name))
  );
}

/** What follows an image moves only if its height changes. */
function reservesRoom(block: StyleBlock): boolean {
  return (
    hasUnseen(block) ||
    block.declarations.some(({ property, value }) =>
      property === "position"
        ? value === "absolute" || value === "fixed"
        : /^(height|block-size|aspect-ratio)$/.test(property) && value !== "auto",
    )
  );
}
