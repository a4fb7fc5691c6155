import { mayBeUnspoken, mayHaveAriaName, mayHaveText } from "../../elements/semantics.js";
import { wordsOf } from "../../elements/tree.js";
import { selfOrAround } from "../../kin.js";
import { attributeOf, type Element } from "../../model.js";
import type { Rule } from "../../rule.js";

const mayBeInLabel = selfOrAround(mayBeLabel);

export const placeholderOnlyControl: Rule = {
  id: "ux/placeholder-only-control",
  severity: "advisory",
  summary: "A field's only label is its placeholder, which goes away when someone types.",
  remedy: "Add a <label>, or aria-label where the field's purpose is plain to see.",
  check(file) {
    const labelled = new Set(
      file.elements.flatMap((label) => attributeOf(label, "for").attribute ?? []).map(({ text }) => text),
    );
    return file.elements.filter(
      (element) =>
        (element.tag === "input" || element.tag === "textarea") &&
        mayHaveText(element, "placeholder") &&
        !mayHaveAriaName(element) &&
        !mayBeInLabel(element.parent) &&
        !mayBeLabelledById(element, labelled) &&
        !mayBeUnspoken(element, file),
    );
  },
};

function mayBeLabel(element: Element): boolean {
  if (!element.isComponent) return element.tag === "label";
  return /\b(label|field|form (item|control|group))$/.test(wordsOf(element.tag)) || mayHaveText(element, "label");
}

/** `labelled` holds the value of each `for` in the file, undefined where that is not known. */
function mayBeLabelledById(field: Element, labelled: ReadonlySet<string | undefined>): boolean {
  const id = attributeOf(field, "id");
  return id.kind === "known" ? labelled.has(id.text) || labelled.has(undefined) : id.kind === "unknown";
}
