import { isOn, keywordOf, mayBeOn, mayHave, wordsOf } from "../../elements/tree.js";
import { anyInside } from "../../kin.js";
import type { Element, Node, SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";

/** WCAG allows sound that stops by itself within this time. */
const MOST_SECONDS = 3;

const holdsShortClip = anyInside((node) => node.kind === "element" && isShortClip(node));
const holdsStopWord = anyInside(hasStopWord);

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
        !isShortClip(element) &&
        !holdsShortClip(element),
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
function isShortClip(element: Element): boolean {
  const [, start, end] = /#t=([\d.]*),([\d.]+)$/.exec(keywordOf(element, "src") ?? "") ?? [];
  return Number(end) - Number(start) <= MOST_SECONDS;
}

function hasStopWord(node: Node): boolean {
  return /\b(pause|mute|unmute)d?\b/.test(wordsOf(node.kind === "text" ? node.text : node.evidence));
}

function hasStopButton({ elements }: SourceFile): boolean {
  return elements.some((element) => /button/i.test(element.tag) && (hasStopWord(element) || holdsStopWord(element)));
}
