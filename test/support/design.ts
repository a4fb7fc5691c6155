/** The parts of a design document that opens its gate. */
export const DESIGN_PARTS = {
  Surfaces: "- `/` is operate: a baker checks the morning's orders.\n- `/help` is read.",
  Thesis: "Bread is baked by the oven load, so orders are grouped by load and not by customer.",
  Signature: "Each load is drawn as a tray that fills up.",
  Risk: "No list by customer, which slows pick-up. If that hurts, add a search.",
  System: "Georgia at 16 and 28 px, brown on cream, an 8 px scale. All inherited.",
  Journey: "1. Opens on today.\n2. Ticks off a load, or undoes that.\n3. Returns to the next load.",
  "State matrix": "| State | Trays |\n|---|---|\n| Empty | No orders today |\n| Error | Could not load, with Retry |",
};

/** `undefined` leaves a part out. */
export const designWith = (parts = {}, section = (name, text) => `## ${name}\n\n${text}\n`) =>
  Object.entries({ ...DESIGN_PARTS, ...parts })
    .flatMap(([name, text], at) => (text === undefined ? [] : section(name, text, at)))
    .join("\n");

export const DESIGN = `# Design\n\n${designWith()}`;
