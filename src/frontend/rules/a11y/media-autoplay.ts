import { isOn, mayBeOn, mayHave } from "../../elements/tree.js";
import type { Element } from "../../model.js";
import type { Rule } from "../../rule.js";

export const mediaAutoplay: Rule = {
  id: "a11y/media-autoplay",
  severity: "blocking",
  summary: "Audio or video starts by itself, with sound and without controls.",
  remedy: "Remove autoplay, or add muted or controls.",
  check: (file) =>
    file.elements.filter(
      (element) =>
        (element.tag === "audio" || element.tag === "video") &&
        isOn(element, "autoplay") &&
        !mayBeOn(element, "muted") &&
        !mayBeOn(element, "controls") &&
        !isFedByScript(element),
    ),
};

/** A call or a camera: the stream is one that the visitor asked for. */
function isFedByScript(media: Element): boolean {
  const hasSource = mayHave(media, "src") || media.children.some(({ kind }) => kind !== "text");
  return !hasSource && ["ref", "this", "id", "srcobject"].some((name) => mayHave(media, name));
}
