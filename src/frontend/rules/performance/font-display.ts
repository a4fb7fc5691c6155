import type { Rule } from "../../rule.js";
import { isUnder } from "../../styles/conditions.js";
import { hasUnseen } from "../../styles/declaration.js";

/** A font that is installed or inlined needs no download. */
const DOWNLOAD = /url\((?!\s*["']?data:)/i;

export const fontDisplay: Rule = {
  id: "performance/font-display",
  severity: "advisory",
  summary: "A web font has no font-display, so its text is invisible while it downloads.",
  remedy: "Add font-display: swap to the @font-face, or optional if the swap moves the layout.",
  *check(file) {
    for (const block of file.styles) {
      if (!isUnder(block, "font-face") || hasUnseen(block)) continue;
      const named = (name: string) => block.declarations.filter(({ property }) => property === name);
      const sources = named("src");
      if (
        named("font-display").length > 0 ||
        (sources.length > 0 && !sources.some(({ value }) => DOWNLOAD.test(value)))
      )
        continue;
      const [family] = named("font-family");
      yield { line: block.line, evidence: family ? `@font-face { ${family.evidence}; … }` : "@font-face" };
    }
  },
};
