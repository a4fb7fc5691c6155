import type { Rule } from "../../rule.js";

const MEASURING_CALL = /(^|\.)(getBoundingClientRect|getClientRects)$/;
const MEASURED_PROPERTY = /^(offset|scroll|client)(Width|Height|Top|Left)$/;
/** A copy of an earlier measurement. */
const STORED = /(state|props|store|metrics|size)[!?]?\.\w+$/i;

export const layoutRead: Rule = {
  id: "performance/layout-read",
  severity: "advisory",
  summary: "Layout is measured while rendering or in a loop, which can make the browser lay out the page each time.",
  remedy: "Measure once, in an effect or a ResizeObserver, and do all the reads before any write.",
  check: ({ script }) =>
    [
      ...script.calls.filter(({ callee }) => MEASURING_CALL.test(callee)),
      ...script.reads.filter(({ name, evidence }) => MEASURED_PROPERTY.test(name) && !STORED.test(evidence)),
    ].filter(({ place }) => place !== "elsewhere"),
};
