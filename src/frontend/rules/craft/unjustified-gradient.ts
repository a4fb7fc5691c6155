import type { Rule } from "../../rule.js";
import { distance } from "../../styles/colour.js";
import { gradientsOf, type Stop } from "../../styles/paint.js";
import { earliest, namesOf, stylesOf, subjectsOf } from "../../styles/subjects.js";

const BLEND = /^(-\w+-)?(linear|radial)-gradient$/;
/** Two neighbouring shades, which only give a button some depth, are nearer than this. */
const PLAIN_TO_SEE = 0.1;
const HAS_A_JOB = /skeleton|shimmer|picker|slider|\bhue|legend|progress/i;

/** One colour that fades out is a scrim, and stops that share a position draw stripes. */
function blendsColours(stops: Stop[]): boolean {
  const positions = stops.flatMap((stop) => stop.positions);
  if (new Set(positions).size < positions.length || positions.slice(1).includes("0")) return false;
  const seen = stops.flatMap(({ colour }) => (colour && colour.alpha > 0 ? colour : []));
  return seen.some((one) => seen.some((other) => distance(one, other) >= PLAIN_TO_SEE));
}

export const unjustifiedGradient: Rule = {
  id: "craft/unjustified-gradient",
  severity: "advisory",
  summary: "A gradient blends colours that come from no design token.",
  remedy: "Use a solid colour, or name the gradient as a token if it belongs to the brand.",
  check: (file) =>
    earliest(
      subjectsOf(file).flatMap((subject) =>
        stylesOf(subject, /^(background|border-image)/).filter(
          (style) =>
            gradientsOf(style, BLEND).some(blendsColours) &&
            !HAS_A_JOB.test(subject.element ? namesOf(subject.element) : subject.selector),
        ),
      ),
    ),
};
