// How each host speaks to `kitbag hook`. A hook loads this on every event, so it imports nothing heavy.
import { CODEX_TOOLS, GEMINI_TOOLS } from "../runtime/hooks/host-tools.js";
import type { Fields, Tools } from "../runtime/hooks/tools.js";

export interface HookDialect {
  /** Claude Code's name for each event that the host names differently. */
  events?: Readonly<Record<string, string>>;
  /** Absent where the payload has Claude Code's tools. */
  tools?: Tools;
  /** What the host itself puts into a prompt. */
  notTyped?: RegExp;
  /** How a prompt calls a skill by name, which is the first group. */
  invocation: RegExp;
  /** Absent where the host has no delegates. */
  delegates?: {
    /** The types that have no model of their own. */
    generic: readonly string[];
    /** Whether a dispatch can name a model. */
    takesModel: boolean;
    /** Whether a dispatch copies the conversation, and with it the model. */
    isFork?(input: Fields): boolean;
    /** Whether a dispatch has its brief encrypted. */
    isSealed?(input: Fields): boolean;
  };
  deny(reason: string): Fields;
  rewrite(input: Fields): Fields;
}

const SLASH_COMMAND = /^\/([^\s/]+)(?!\S)/g;

const beforeTool = (fields: Fields): Fields => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });

const LIKE_CLAUDE = {
  deny: (reason: string) => beforeTool({ permissionDecision: "deny", permissionDecisionReason: reason }),
  // With `allow`, Claude Code would also skip its permission check.
  rewrite: (updatedInput: Fields) => beforeTool({ updatedInput }),
};

export const DEFAULT_DIALECT = "claude";

/** By host. The modules generated for Pi and OpenCode send Claude Code's payload, and translate its replies. */
export const HOOK_DIALECTS: Readonly<Record<string, HookDialect>> = {
  claude: {
    ...LIKE_CLAUDE,
    notTyped: /^<task-notification>.*/s,
    invocation: SLASH_COMMAND,
    delegates: {
      generic: ["claude", "general-purpose", "Explore", "Plan", "kitbag:worker"],
      takesModel: true,
      isFork: (input) => input.subagent_type === "fork",
    },
  },
  codex: {
    ...LIKE_CLAUDE,
    tools: CODEX_TOOLS,
    invocation: /(?<!\S)\$([a-z][\w-]*)/g,
    delegates: {
      generic: ["default", "explorer", "worker"],
      takesModel: true,
      isFork: (input) => input.fork_context === true,
      isSealed: (input) => "task_name" in input && !("prompt" in input),
    },
    // Without `allow`, Codex runs the original call.
    rewrite: (updatedInput) => beforeTool({ permissionDecision: "allow", updatedInput }),
  },
  pi: { ...LIKE_CLAUDE, invocation: /^\/skill:(\S+)/g },
  gemini: {
    events: { BeforeAgent: "UserPromptSubmit", BeforeTool: "PreToolUse", AfterTool: "PostToolUse" },
    tools: GEMINI_TOOLS,
    // Without a terminal, the context from the session's start comes before the first prompt.
    notTyped: /^<hook_context>.*?<\/hook_context>\s*/s,
    invocation: SLASH_COMMAND,
    delegates: { generic: ["generalist"], takesModel: false },
    deny: (reason) => ({ decision: "deny", reason }),
    rewrite: (tool_input) => ({ hookSpecificOutput: { hookEventName: "BeforeTool", tool_input } }),
  },
  opencode: {
    ...LIKE_CLAUDE,
    // A plugin sees a slash command only after OpenCode has put the skill in its place.
    invocation: /^Base directory for this skill: .*[/\\](.+)$/gm,
    delegates: { generic: ["general", "explore"], takesModel: false },
  },
};
