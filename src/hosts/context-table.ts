// Apart from hosts.ts, so that a hook need not load every host's servers and hooks.
import { context as claude } from "./claude/context.js";
import { context as codex } from "./codex/context.js";
import type { ContextRules } from "./context-rules.js";
import { context as gemini } from "./gemini/context.js";
import { context as opencode } from "./opencode/context.js";
import { context as pi } from "./pi/context.js";

export { userFile as globalInstructionFile } from "./claude/context.js";

/** By host id, for the hosts whose reading has been measured. */
export const CONTEXT_RULES: Readonly<Record<string, ContextRules>> = { claude, codex, pi, gemini, opencode };
