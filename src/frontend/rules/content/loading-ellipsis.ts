import { copyIn } from "../../elements/copy.js";
import type { Rule } from "../../rule.js";

const PROGRESS =
  /^\P{L}*(\w+ )?((up|down|re)?loading|saving|processing|sending|submitting|searching|deleting|connecting|please wait)\b[^.]{0,40}\.{3}(?!\.)/iu;

export const loadingEllipsis: Rule = {
  id: "content/loading-ellipsis",
  severity: "advisory",
  summary: "A progress message ends in three full stops.",
  remedy: "Use the ellipsis character: Loading…",
  check: (file) => copyIn(file).filter(({ text }) => PROGRESS.test(text)),
};
