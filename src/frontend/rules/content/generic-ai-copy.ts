import { copyIn } from "../../elements/copy.js";
import type { Rule } from "../../rule.js";

const FILLER = new RegExp(
  `\\b(${[
    "lorem ipsum",
    "(unlock|unleash|harness) (the|your) (full |true )?(power|potential)",
    "(revolutioni[sz]e|supercharge|elevate) your",
    "transform the way you",
    "take your (\\w+ ){1,3}to the next level",
    "in today['’]s (fast-paced|digital)",
    "seamless(ly integrate| experience)",
    "(cutting-edge|next-generation|all-in-one) (solution|technology|platform)s?",
    "welcome to the future",
    "game-chang(er|ing)",
    "(?<!(enter|type|paste) )your (text|title|tagline|headline) (goes )?here",
  ].join("|")})\\b`,
  "i",
);

export const genericAiCopy: Rule = {
  id: "content/generic-ai-copy",
  severity: "advisory",
  summary: "The text is filler that would fit any product.",
  remedy: "Say what this product does, in its users' words.",
  check: (file) => copyIn(file).filter(({ text }) => FILLER.test(text)),
};
