import type { Rule } from "../rule.js";

export const shellOnLoad: Rule = {
  id: "shell-on-load",
  summary: "Shell that a host runs because a skill was loaded",
  advice: "No model decides on this command. Read it as you would a hook.",
  severity: "medium",
  inPassage({ kind, text }, { role }) {
    if (kind !== "command" || role !== "instructions") return [];
    const reason = "A host runs this command by itself, on loading the skill or as its hook";
    return [{ start: 0, end: text.length, severity: "medium", reason }];
  },
};
