import type { AllowRules } from "../allow-rules.js";

// The commands get no rule: one in `tools.allowed` denies every other command, and a project's policies are not read.
export const allowRules: AllowRules = { serverFields: { trust: true }, needsServer: true };
