import type { Environment } from "../../base/environment.js";

/** OpenCode reads Claude Code's instruction files and skills too, unless a variable turns that off. */
export function readsClaudeFiles(env: Environment, kind: "PROMPT" | "SKILLS"): boolean {
  const switches = [env.OPENCODE_DISABLE_CLAUDE_CODE, env[`OPENCODE_DISABLE_CLAUDE_CODE_${kind}`]];
  return !switches.some((value) => /^(1|true)$/i.test(value ?? ""));
}
