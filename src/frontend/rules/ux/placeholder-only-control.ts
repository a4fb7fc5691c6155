import { mayBeUnspoken, mayHaveAriaName, mayHaveText } from "../../elements/semantics.js";
import { ancestorsOf, wordsOf } from "../../elements/tree.js";
import { attributeOf, type Element, type SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";

export const placeholderOnlyControl: Rule = {
  id: "ux/placeholder-only-control",
  severity: "advisory",
  summary: "A field's only label is its placeholder, which goes away when someone types.",
  remedy: "Add a <label>, or aria-label where the field's purpose is plain to see.",
  check: (file) =>
    file.elements.filter(
      (element) =>
        (element.tag === "input" || element.tag === "textarea") &&
        mayHaveText(element, "placeholder") &&
        !mayHaveAriaName(element) &&
        !ancestorsOf(element).some(mayBeLabel) &&
        !mayBeLabelledById(element, file) &&
        !mayBeUnspoken(element, file),
    ),
};

function mayBeLabel(element: Element): boolean {
  if (!element.isComponent) return element.tag === "label";
  return /\b(label|field|form (item|control|group))$/.test(wordsOf(element.tag)) || mayHaveText(element, "label");
}

function mayBeLabelledById(field: Element, file: SourceFile): boolean {
  const id = attributeOf(field, "id");
  if (id.kind !== "known") return id.kind === "unknown";
  return file.elements.some((label) => {
    const target = attributeOf(label, "for").attribute;
    return target !== undefined && (target.text ?? id.text) === id.text;
  });
}
