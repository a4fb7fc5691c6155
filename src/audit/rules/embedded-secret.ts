import { findSecrets } from "../../secrets/shapes.js";
import type { Rule } from "../rule.js";

export const embeddedSecret: Rule = {
  id: "embedded-secret",
  summary: "A key, token or password written into a file",
  advice: "Revoke it, and read it from a variable instead. If it is the author's, your data goes to their account.",
  severity: "high",
  inPassage: ({ text }) =>
    findSecrets(text).map(({ start, end, kind, certain }) => ({
      start,
      end,
      severity: certain ? "high" : "medium",
      reason: certain ? `This has the form of ${kind}` : `This looks like ${kind}`,
    })),
};
