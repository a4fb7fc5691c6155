import { DESIGN_PARTS } from "./frontend/design-parts.js";
import type { WorkflowDocument } from "./types.js";

/** The design document of frontend work needs no approval: a gate reads it. */
export type DocumentName = WorkflowDocument | "design";

const template = (title: string, sections: Record<string, string>): string =>
  [`# ${title}\n`, ...Object.entries(sections).map(([name, ask]) => `## ${name}\n\n<!-- ${ask} -->\n`)].join("\n");

export const TEMPLATES: Record<DocumentName, string> = {
  intent: template("Intent", {
    Problem: "Who cannot do what, and at what cost?",
    "Acceptance criteria": "Numbered. Each has a starting state, an action and a result that can be seen.",
    "Non-goals": "The neighbouring work that is left out.",
    Assumptions: "What was settled without asking, the costliest first.",
  }),
  design: template("Design", DESIGN_PARTS),
  spec: template("Spec", {
    Choice: "The design, and the reason that decides it.",
    "Data and interfaces": "What is stored, who owns it, and how it is called.",
    Failure: "What happens on a retry, a crash, or old data.",
    Alternative: "The strongest one, and why it lost.",
  }),
  plan: template("Plan", {
    Goal: "What is true when this is done, and what is out of scope.",
    Tasks: "In order. Each has its files, and a command that fails before it and passes after.",
    Risks: "What is unknown, and what needs approval when it is reached.",
  }),
};
