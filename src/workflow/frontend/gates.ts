import { closed, type Gate, open } from "../gate.js";
import { DESIGN_PARTS } from "./design-parts.js";
import { isDesignStep } from "./steps.js";

const PARTS = Object.keys(DESIGN_PARTS).join(", ");

export const design: Gate<"design"> = {
  name: "design",
  wants: `design.md, with each of these filled in: ${PARTS}`,
  guards: isDesignStep,
  needs: ["design"],
  judge({ design: { path, isWritten, faults } }) {
    if (faults.length === 0) return open(`${path} has all its parts`);
    const example = "`kitbag read frontend-design references/design-document.md` has an example.";
    if (isWritten) return closed("DESIGN_INCOMPLETE", `${path}: ${faults.join("; ")}`, `Complete it. ${example}`);
    return closed("DESIGN_UNWRITTEN", `${path} has not been filled in. It needs ${PARTS}`, `Write it. ${example}`);
  },
};
