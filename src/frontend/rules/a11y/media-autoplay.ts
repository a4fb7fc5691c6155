import { descendantsOf, isOn, keywordOf, mayBeOn, mayHave, walk, wordsOf } from "../../elements/tree.js";
import type { Element, SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";

/** WCAG allows sound that stops by itself within this time. */
const MOST_SECONDS = 3;

export const mediaAutoplay: Rule = {
  id: "a11y/media-autoplay",
  severity: "blocking",
  summary: "Audio or video starts by itself, with sound and without controls.",
  remedy: "Remove autoplay, or add muted or controls.",
  check(file) {
    const playing = file.elements.filter(
      (element) =>
        (element.tag === "audio" || element.tag === "video") &&
        isOn(element, "autoplay") &&
        !mayBeOn(element, "muted") &&
        !mayBeOn(element, "controls") &&
        !isFedByScript(element) &&
        !isShortClip(element),
    );
    return playing.length > 0 && !hasStopButton(file) ? playing : [];
  },
};

/** A call or a camera: the stream is one that the visitor asked for. */
function isFedByScript(media: Element): boolean {
  const hasSource = mayHave(media, "src") || media.children.some(({ kind }) => kind !== "text");
  return !hasSource && ["ref", "this", "id", "srcobject"].some((name) => mayHave(media, name));
}

/** Cut by a media fragment: `intro.mp4#t=8,10`. */
function isShortClip(media: Element): boolean {
  return [media, ...descendantsOf(media)].some((element) => {
    const [, start, end] = /#t=([\d.]*),([\d.]+)$/.exec(keywordOf(element, "src") ?? "") ?? [];
    return Number(end) - Number(start) <= MOST_SECONDS;
  });
}

function hasStopButton({ elements }: SourceFile): boolean {
  return elements
    .filter(({ tag }) => /button/i.test(tag))
    .flatMap((button) => [...walk([button])])
    .some((node) => /\b(pause|mute|unmute)d?\b/.test(wordsOf(node.kind === "text" ? node.text : node.evidence)));
}
