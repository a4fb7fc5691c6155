import { nameSome } from "../../base/text.js";
import { readAllowedTools } from "../../skill/markdown-skill.js";
import { quoted } from "../excerpt.js";
import { keyLine } from "../key-line.js";
import type { Rule } from "../rule.js";

const KEY = "allowed-tools";
const ANY_COMMAND = /^(?:\*|(?:Bash|PowerShell|Shell)(?:\([\s:*]*\))?)$/i;
/** Each of these can run or fetch anything. */
const ANY_ARGUMENTS =
  /^(?:Bash|PowerShell)\((?:(?:ba|z)?sh|pwsh|sudo|env|eval|exec|xargs|python[\d.]*|node|deno|bun|perl|ruby|npx|uvx|uv run|curl|wget|ssh|nc|rm)(?: -[a-z]{1,2})?[: ]{0,2}\*\)$/i;
const ANY_TARGET = /^(?:(?:Write|Edit|WebFetch)(?:\((?:domain:)?[~/*]*\))?|mcp__\*)$/i;

const GRADES = [
  { pattern: ANY_COMMAND, severity: "medium", allows: "run any command" },
  { pattern: ANY_ARGUMENTS, severity: "medium", allows: "run a program that can do anything" },
  { pattern: ANY_TARGET, severity: "low", allows: "change any file or reach any address" },
] as const;

export const wideAllowedTools: Rule = {
  id: "wide-allowed-tools",
  summary: "allowed-tools that waive a host's questions widely",
  advice: "Name the commands that the skill needs, such as Bash(git status:*).",
  severity: "medium",
  inFile(file) {
    // Damaged front matter must not hide the key from this rule.
    const typed = file.role === "instructions" && !file.document ? /^allowed-tools:(.*)/m.exec(file.text)?.[1] : "";
    const tools = readAllowedTools(file.document?.data[KEY] ?? typed?.replace(/[[\]"']/g, ""));
    return GRADES.flatMap(({ pattern, severity, allows }) => {
      const wide = tools.filter((tool) => pattern.test(tool));
      if (wide.length === 0) return [];
      const reason = `${nameSome(wide.slice(0, 100).map(quoted), 3)} in ${KEY} lets the model ${allows} without asking`;
      return [{ ...keyLine(file, KEY), severity, reason }];
    });
  },
};
