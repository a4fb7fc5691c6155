import { ancestors } from "../../base/paths.js";
import { type ContextRules, firstInEach, READS_ONLY_AT_START } from "../context-rules.js";
import { configFolder } from "./paths.js";

const NAMES = ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

export const context: ContextRules = ({ places, directories: [cwd] }) => ({
  ...READS_ONLY_AT_START,
  atStart: firstInEach([configFolder(places), ...ancestors(cwd)], NAMES),
});
