import type { Rule } from "../rule.js";
import { dynamicAnnouncement } from "../rules/a11y/dynamic-announcement.js";
import { focusVisible } from "../rules/a11y/focus-visible.js";
import { headingOrder } from "../rules/a11y/heading-order.js";
import { imageAlt } from "../rules/a11y/image-alt.js";
import { mediaAutoplay } from "../rules/a11y/media-autoplay.js";
import { pasteBlocked } from "../rules/a11y/paste-blocked.js";
import { positiveTabindex } from "../rules/a11y/positive-tabindex.js";
import { semanticAction } from "../rules/a11y/semantic-action.js";
import { viewportZoom } from "../rules/a11y/viewport-zoom.js";
import { genericAction } from "../rules/content/generic-action.js";
import { genericAiCopy } from "../rules/content/generic-ai-copy.js";
import { loadingEllipsis } from "../rules/content/loading-ellipsis.js";
import { emojiChrome } from "../rules/craft/emoji-chrome.js";
import { autocomplete } from "../rules/form/autocomplete.js";
import { manualPlural } from "../rules/i18n/manual-plural.js";
import { animatedGif } from "../rules/media/animated-gif.js";
import { imageDimensions } from "../rules/media/image-dimensions.js";
import { layoutRead } from "../rules/performance/layout-read.js";
import { autofocus } from "../rules/ux/autofocus.js";
import { placeholderOnlyControl } from "../rules/ux/placeholder-only-control.js";

/** The rules that read markup and scripts. */
export const ELEMENT_RULES: readonly Rule[] = [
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
  emojiChrome,
  autocomplete,
  manualPlural,
  animatedGif,
  imageDimensions,
  layoutRead,
  autofocus,
  placeholderOnlyControl,
];
