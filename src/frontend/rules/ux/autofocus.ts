import { basename } from "node:path";
import { roleOf } from "../../elements/semantics.js";
import { isNamed, isOn, wordsOf } from "../../elements/tree.js";
import { selfOrAround } from "../../kin.js";
import { attributeOf, type Element } from "../../model.js";
import type { Rule } from "../../rule.js";

const OPENED = /(dialog|modal|popover|popup|drawer|sheet|dropdown|palette|menu)s?\b/;

export const autofocus: Rule = {
  id: "ux/autofocus",
  severity: "advisory",
  summary: "Focus moves as the page loads, which skips its start and opens the keyboard on phones.",
  remedy: "Remove autofocus, unless this field is all that the page is for.",
  check: (file) =>
    file.elements
      .filter((element) => isOn(element, "autofocus") && !mayBeOpenedByVisitor(element, file.path))
      .flatMap((element) => attributeOf(element, "autofocus").attribute ?? []),
};

const isInOpened = selfOrAround(
  (one) =>
    one.tag === "dialog" ||
    OPENED.test(roleOf(one) ?? "") ||
    isNamed(one, OPENED) ||
    attributeOf(one, "popover").attribute !== undefined,
);

/** Focus should follow into what someone has just opened. */
function mayBeOpenedByVisitor(element: Element, path: string): boolean {
  return element.branch.length > 0 || isInOpened(element) || OPENED.test(wordsOf(basename(path)));
}
