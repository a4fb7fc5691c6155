import type { Rule } from "../../rule.js";
import { earliest } from "../../styles/subjects.js";

const MEASURING_CALL = /(^|\.)(getBoundingClientRect|getClientRects)$/;
const MEASURED_PROPERTY = /^(offset|scroll|client)(Width|Height|Top|Left)$/;
/** A copy of an earlier measurement. */
const STORED = /(state|props|store|metrics|size)[!?]?\.\w+$/i;

export const layoutRead: Rule = {
  id: "performance/layout-read",
  severity: "advisory",
  summary: "Layout is measured, which makes the browser lay out the page at once if anything has changed.",
  remedy: "Measure outside rendering and loops, with all reads before any write, or use a ResizeObserver.",
  check({ script }) {
    const reads = [
      ...script.calls.filter(({ callee }) => MEASURING_CALL.test(callee)),
      ...script.reads.filter(({ name, evidence }) => MEASURED_PROPERTY.test(name) && !STORED.test(evidence)),
    ];
    const repeated = reads.filter(({ place }) => place !== "elsewhere");
    // How often a handler or helper runs cannot be seen, so one finding stands for the file.
    return repeated.length > 0 ? repeated : earliest(reads);
  },
};
