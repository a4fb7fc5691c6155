import type { Declaration } from "../../model.js";
import type { Rule } from "../../rule.js";
import { showsWaiting } from "../../styles/motion.js";
import { subjectsOf } from "../../styles/subjects.js";
import { callsIn } from "../../styles/values.js";

const BOUNCY_NAME = /(?<!de|no-?)bounc[ey]|elastic/i;
/** As GSAP, anime.js and their like spell them. */
const BOUNCY_EASE = /(?<!de)bounce|elastic|^back\.|(in|out)back/i;
const SPRING_CALL = /(^|\.)(use|with)?spring$/i;

const overshoots = (progress: string | undefined): boolean => Math.abs(Number(progress) - 0.5) > 0.6;

function bounces({ property, value }: Declaration): boolean {
  if (!/^(animation|transition|--|\$)/.test(property)) return false;
  return (
    (/^(animation|transition)/.test(property) && BOUNCY_NAME.test(value)) ||
    callsIn(value, /^cubic-bezier$/).some(([, first, , second]) => overshoots(first?.[0]) || overshoots(second?.[0])) ||
    callsIn(value, /^linear$/).some((points) => points.some(([progress]) => overshoots(progress)))
  );
}

export const bounceEasing: Rule = {
  id: "motion/bounce-easing",
  severity: "advisory",
  summary: "Motion bounces or overshoots its end.",
  remedy: "Ease out without overshoot, as cubic-bezier(0.33, 1, 0.68, 1) does.",
  check: (file) => [
    ...subjectsOf(file).flatMap((subject) =>
      subject.styles.filter((style) => bounces(style) && !showsWaiting(subject, style, file)),
    ),
    ...file.script.strings.filter(({ key, text }) => /^eas(e|ing)$/.test(key ?? "") && BOUNCY_EASE.test(text)),
    // A spring that is given settings may well be damped.
    ...file.script.calls.filter(
      ({ callee, evidence }) => SPRING_CALL.test(callee) && !/,|damping|config|…/.test(evidence),
    ),
  ],
};
