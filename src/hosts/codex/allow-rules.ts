import type { AllowRules } from "../allow-rules.js";

// The commands need no rule: they run in its sandbox, the read-only one too, and a rule would let them out of it.
export const allowRules: AllowRules = { serverFields: { default_tools_approval_mode: "approve" } };
