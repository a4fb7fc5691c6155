/** The parts of a design document, each with what its template asks. */
export const DESIGN_PARTS = {
  Surfaces: "A line for each route or component: its class (persuade, operate, read or experience), user and job.",
  Thesis: "One sentence that ties a fact about this product to a visible consequence, with its evidence.",
  Signature: "The one element that people would describe from memory, and the job that it does.",
  Risk: "The convention that you break, with its gain, cost and fallback. If you break none, say why.",
  System: "Type, colour, spacing, radii and motion as values, each inherited or new. See `kitbag frontend profile`.",
  Journey: "From entry and first use, through a mistake and an interruption, to completion and return.",
  "State matrix": "A table or a list. For loading, empty, error and each other state: what the user sees and can do.",
};

export type DesignPart = keyof typeof DESIGN_PARTS;

export interface DesignEvidence {
  /** From the repository's root. */
  path: string;
  /** False if the file is missing, or has nothing of its own. */
  isWritten: boolean;
  /** Each names its part: "Thesis is empty". */
  faults: string[];
}
