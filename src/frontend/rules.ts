import { compareText } from "../base/text.js";
import type { Located, SourceFile } from "./model.js";
import type { Rule } from "./rule.js";
import { dynamicAnnouncement } from "./rules/a11y/dynamic-announcement.js";
import { focusVisible } from "./rules/a11y/focus-visible.js";
import { headingOrder } from "./rules/a11y/heading-order.js";
import { imageAlt } from "./rules/a11y/image-alt.js";
import { mediaAutoplay } from "./rules/a11y/media-autoplay.js";
import { pasteBlocked } from "./rules/a11y/paste-blocked.js";
import { positiveTabindex } from "./rules/a11y/positive-tabindex.js";
import { semanticAction } from "./rules/a11y/semantic-action.js";
import { viewportZoom } from "./rules/a11y/viewport-zoom.js";
import { genericAction } from "./rules/content/generic-action.js";
import { genericAiCopy } from "./rules/content/generic-ai-copy.js";
import { loadingEllipsis } from "./rules/content/loading-ellipsis.js";
import { containerOveruse } from "./rules/craft/container-overuse.js";
import { darkGlow } from "./rules/craft/dark-glow.js";
import { decorativeBlur } from "./rules/craft/decorative-blur.js";
import { emojiChrome } from "./rules/craft/emoji-chrome.js";
import { gradientText } from "./rules/craft/gradient-text.js";
import { hardOffsetShadow } from "./rules/craft/hard-offset-shadow.js";
import { overusedFont } from "./rules/craft/overused-font.js";
import { pillOveruse } from "./rules/craft/pill-overuse.js";
import { purpleBlueGradient } from "./rules/craft/purple-blue-gradient.js";
import { unjustifiedGradient } from "./rules/craft/unjustified-gradient.js";
import { autocomplete } from "./rules/form/autocomplete.js";
import { manualPlural } from "./rules/i18n/manual-plural.js";
import { physicalProperties } from "./rules/i18n/physical-properties.js";
import { animatedGif } from "./rules/media/animated-gif.js";
import { imageDimensions } from "./rules/media/image-dimensions.js";
import { bounceEasing } from "./rules/motion/bounce-easing.js";
import { infiniteAnimation } from "./rules/motion/infinite-animation.js";
import { layoutProperties } from "./rules/motion/layout-properties.js";
import { reducedMotion } from "./rules/motion/reduced-motion.js";
import { transitionAll } from "./rules/motion/transition-all.js";
import { fontDisplay } from "./rules/performance/font-display.js";
import { layoutRead } from "./rules/performance/layout-read.js";
import { fixedContentWidth } from "./rules/responsive/fixed-content-width.js";
import { legacyViewportHeight } from "./rules/responsive/legacy-viewport-height.js";
import { overflowMask } from "./rules/responsive/overflow-mask.js";
import { safeArea } from "./rules/responsive/safe-area.js";
import { smallTarget } from "./rules/touch/small-target.js";
import { aggressiveTracking } from "./rules/typography/aggressive-tracking.js";
import { oversizedDisplay } from "./rules/typography/oversized-display.js";
import { autofocus } from "./rules/ux/autofocus.js";
import { dialogOverscroll } from "./rules/ux/dialog-overscroll.js";
import { placeholderOnlyControl } from "./rules/ux/placeholder-only-control.js";

export const RULES: readonly Rule[] = [
  dynamicAnnouncement,
  focusVisible,
  headingOrder,
  imageAlt,
  mediaAutoplay,
  pasteBlocked,
  positiveTabindex,
  semanticAction,
  viewportZoom,
  genericAction,
  genericAiCopy,
  loadingEllipsis,
  containerOveruse,
  darkGlow,
  decorativeBlur,
  emojiChrome,
  gradientText,
  hardOffsetShadow,
  overusedFont,
  pillOveruse,
  purpleBlueGradient,
  unjustifiedGradient,
  autocomplete,
  manualPlural,
  physicalProperties,
  animatedGif,
  imageDimensions,
  bounceEasing,
  infiniteAnimation,
  layoutProperties,
  reducedMotion,
  transitionAll,
  fontDisplay,
  layoutRead,
  fixedContentWidth,
  legacyViewportHeight,
  overflowMask,
  safeArea,
  smallTarget,
  aggressiveTracking,
  oversizedDisplay,
  autofocus,
  dialogOverscroll,
  placeholderOnlyControl,
];

/** A rule's hits in a file, by line, each once. */
export function hitsOf(rule: Rule, file: SourceFile): Located[] {
  const hits = [...rule.check(file)].map(({ line, evidence }) => [`${line} ${evidence}`, { line, evidence }] as const);
  return [...new Map(hits).values()].sort((a, b) => a.line - b.line || compareText(a.evidence, b.evidence));
}
