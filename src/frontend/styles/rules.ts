import type { Rule } from "../rule.js";
import { containerOveruse } from "../rules/craft/container-overuse.js";
import { darkGlow } from "../rules/craft/dark-glow.js";
import { decorativeBlur } from "../rules/craft/decorative-blur.js";
import { gradientText } from "../rules/craft/gradient-text.js";
import { hardOffsetShadow } from "../rules/craft/hard-offset-shadow.js";
import { overusedFont } from "../rules/craft/overused-font.js";
import { pillOveruse } from "../rules/craft/pill-overuse.js";
import { purpleBlueGradient } from "../rules/craft/purple-blue-gradient.js";
import { unjustifiedGradient } from "../rules/craft/unjustified-gradient.js";
import { physicalProperties } from "../rules/i18n/physical-properties.js";
import { bounceEasing } from "../rules/motion/bounce-easing.js";
import { infiniteAnimation } from "../rules/motion/infinite-animation.js";
import { layoutProperties } from "../rules/motion/layout-properties.js";
import { reducedMotion } from "../rules/motion/reduced-motion.js";
import { transitionAll } from "../rules/motion/transition-all.js";
import { fontDisplay } from "../rules/performance/font-display.js";
import { fixedContentWidth } from "../rules/responsive/fixed-content-width.js";
import { legacyViewportHeight } from "../rules/responsive/legacy-viewport-height.js";
import { overflowMask } from "../rules/responsive/overflow-mask.js";
import { safeArea } from "../rules/responsive/safe-area.js";
import { smallTarget } from "../rules/touch/small-target.js";
import { aggressiveTracking } from "../rules/typography/aggressive-tracking.js";
import { oversizedDisplay } from "../rules/typography/oversized-display.js";
import { dialogOverscroll } from "../rules/ux/dialog-overscroll.js";

/** The rules that read styles. */
export const STYLE_RULES: readonly Rule[] = [
  containerOveruse,
  darkGlow,
  decorativeBlur,
  gradientText,
  hardOffsetShadow,
  overusedFont,
  pillOveruse,
  purpleBlueGradient,
  unjustifiedGradient,
  physicalProperties,
  bounceEasing,
  infiniteAnimation,
  layoutProperties,
  reducedMotion,
  transitionAll,
  fontDisplay,
  fixedContentWidth,
  legacyViewportHeight,
  overflowMask,
  safeArea,
  smallTarget,
  aggressiveTracking,
  oversizedDisplay,
  dialogOverscroll,
];
