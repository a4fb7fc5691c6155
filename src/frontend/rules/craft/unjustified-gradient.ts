import type { Rule } from "../../rule.js";
import { distance } from "../../styles/colour.js";
import { UNKNOWN_VALUE } from "../../styles/declaration.js";
import { gradientsOf, type Stop } from "../../styles/paint.js";
import { earliest, nameOf, stylesOf, subjectsOf } from "../../styles/subjects.js";

const BLEND = /^(-\w+-)?(linear|radial)-gradient$/;
const GREY_UP_TO = 0.05;
const HAS_A_JOB = /skeleton|shimmer|picker|slider|\bhue|legend|progress/i;

/** Whatever their opacity. */
function areAlike(a: Stop, b: Stop): boolean {
  return a.colour && b.colour ? distance(a.colour, b.colour) < 0.005 : a.paint === b.paint && a.paint !== UNKNOWN_VALUE;
}

/** One grey or one token that fades out is a scrim, and stops that share a position draw stripes. */
function blendsColours(stops: Stop[]): boolean {
  const positions = stops.flatMap((stop) => stop.positions);
  if (new Set(positions).size < positions.length || positions.slice(1).includes("0")) return false;
  const [first, ...others] = stops.filter(({ colour }) => colour?.alpha !== 0);
  if (!first) return false;
  const fades = stops.some(({ colour }) => colour?.alpha !== first.colour?.alpha);
  return others.some((other) => !areAlike(first, other)) || (fades && (first.colour?.chroma ?? 0) > GREY_UP_TO);
}

export const unjustifiedGradient: Rule = {
  id: "craft/unjustified-gradient",
  severity: "advisory",
  summary: "A gradient only decorates, and is no design token.",
  remedy: "Use a solid colour, or name the gradient as a token if it belongs to the brand.",
  check: (file) =>
    earliest(
      subjectsOf(file).flatMap((subject) =>
        stylesOf(subject, /^(background|border-image)/).filter(
          (style) => gradientsOf(style, BLEND).some(blendsColours) && !HAS_A_JOB.test(nameOf(subject)),
        ),
      ),
    ),
};
