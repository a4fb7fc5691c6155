import { selfOrAround } from "../../kin.js";
import type { Element, SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";
import { adaptsToPhones, reachesPhones } from "../../styles/conditions.js";
import { anyFound, unionOf } from "../../styles/finder.js";
import {
  elementsOf,
  hasStyle,
  isFloating,
  type Style,
  type Subject,
  stylesOf,
  subjectsOf,
} from "../../styles/subjects.js";
import { pixels } from "../../styles/values.js";

const WIDE = 800;
const WIDTH = /^(min-)?(width|inline-size)$/;

function scrollsSideways(file: SourceFile): Set<Element> {
  const scrollers = subjectsOf(file).filter((subject) => hasStyle(subject, /^overflow(-x)?$/, /^(auto|scroll)/));
  return unionOf(scrollers.map((subject) => elementsOf(subject, file)));
}

function fixedWidths(subject: Subject): Style[] {
  const widths = stylesOf(subject, WIDTH);
  const wide = widths.filter(({ value, block }) => pixels(value) >= WIDE && reachesPhones(block));
  if (wide.length === 0 || widths.some(({ value, block }) => adaptsToPhones(block) && !(pixels(value) >= WIDE)))
    return [];
  // A backdrop shape that hangs over the edge holds no content.
  if (isFloating(subject) && hasStyle(subject, /^(pointer-events|filter)$/)) return [];
  const isCapped = stylesOf(subject, /^max-(width|inline-size)$/).some(
    ({ value }) => value !== "none" && !(pixels(value) >= WIDE),
  );
  // A least width is how a table in a scroller stays readable. It also beats any max-width.
  const isTable = /table/i.test(subject.element?.tag ?? subject.selector);
  return wide.filter(({ property }) => (property.startsWith("min-") ? !isTable : !isCapped));
}

export const fixedContentWidth: Rule = {
  id: "responsive/fixed-content-width",
  severity: "advisory",
  summary: "A fixed width of 800 px or more makes a phone scroll sideways.",
  remedy: "Make it a max-width, with width: 100%.",
  check(file) {
    const wide = subjectsOf(file).filter((subject) => fixedWidths(subject).length > 0);
    if (wide.length === 0) return [];
    const scrollers = scrollsSideways(file);
    const scrolls = selfOrAround((around) => scrollers.has(around));
    const anyInScroller = anyFound(({ parent }) => scrolls(parent));
    return wide.filter((subject) => !anyInScroller(elementsOf(subject, file))).flatMap(fixedWidths);
  },
};
