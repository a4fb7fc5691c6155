import type { Skill } from "../skill/skill.js";

/** In `allowed-tools`, these let a host run commands without asking. */
const SHELL_TOOL = /^(\*$|(bash|powershell|shell|monitor)\b)/i;

/** What a host may run for the skill, beside its scripts. */
export function commandsOf({ hooks, inlineCommands, header }: Skill): string[] {
  const shell = header.allowedTools.filter((tool) => SHELL_TOOL.test(tool)).map((tool) => `allowed-tools ${tool}`);
  return [...(hooks ? [`hooks ${hooks}`] : []), ...inlineCommands, ...shell];
}
