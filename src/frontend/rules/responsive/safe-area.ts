import { canShowTogether } from "../../model.js";
import type { Rule } from "../../rule.js";
import { adaptsToPhones, reachesPhones } from "../../styles/conditions.js";
import {
  declarationsOf,
  earliest,
  isOpenEnded,
  type Style,
  type Subject,
  stylesOf,
  subjectsOf,
} from "../../styles/subjects.js";
import { layersOf, pixels } from "../../styles/values.js";

const INSET = /safe-?(area|bottom|inset)|--sab\b/i;

/** The top and bottom offsets that a declaration gives. */
function offsets({ property, value }: Style): { top?: string; bottom?: string } {
  if (property === "top" || property === "inset-block-start") return { top: value };
  if (property === "bottom" || property === "inset-block-end") return { bottom: value };
  if (property !== "inset" && property !== "inset-block") return {};
  const [top, second, third] = layersOf(value)[0] ?? [];
  return { top, bottom: (property === "inset" ? third : second) ?? top };
}

function onBottomEdge(subject: Subject): Style[] {
  const fixed = stylesOf(subject, /^position$/).find(({ value, block }) => value === "fixed" && reachesPhones(block));
  if (!fixed || isOpenEnded(subject)) return [];
  const styles = subject.styles.filter(({ block }) => reachesPhones(block));
  // What reaches the top as well is a backdrop or a side panel.
  const isFullHeight = styles.some(
    (style) => (offsets(style).top ?? "auto") !== "auto" || (style.property === "height" && /^100\D/.test(style.value)),
  );
  const isOutOfReach = styles.some(
    ({ property, value, block }) =>
      value === "none" &&
      /^(display|pointer-events)$/.test(property) &&
      (block.conditions.length === 0 || adaptsToPhones(block)),
  );
  if (isFullHeight || isOutOfReach) return [];
  return earliest(
    styles.filter(
      (style) =>
        pixels(offsets(style).bottom) === 0 && canShowTogether(style.block.branch ?? [], fixed.block.branch ?? []),
    ),
  );
}

export const safeArea: Rule = {
  id: "responsive/safe-area",
  severity: "advisory",
  summary: "A bar is fixed to the bottom edge, where a phone's home indicator can cover it.",
  remedy: "Add padding-bottom: env(safe-area-inset-bottom).",
  check(file) {
    // The inset may pad a child of the bar.
    if (declarationsOf(file).some(({ value }) => INSET.test(value))) return [];
    return subjectsOf(file).flatMap(onBottomEdge);
  },
};
