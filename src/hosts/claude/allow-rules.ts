import { type AllowRules, READING_COMMANDS, READING_TOOLS } from "../allow-rules.js";
import { ownPath } from "./paths.js";

export const allowRules: AllowRules = {
  list: {
    file: ownPath("settings.json"),
    at: ["permissions", "allow"],
    forShell: READING_COMMANDS.map((command) => `Bash(kitbag ${command} *)`),
    forServer: READING_TOOLS.map((tool) => `mcp__kitbag__${tool}`),
  },
};
