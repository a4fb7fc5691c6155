/** Claude Code's events, each with its other spellings: AIR's, then Gemini's, Pi's, OpenCode's, Cursor's and Copilot's. */
const SPELLINGS: Readonly<Record<string, string[]>> = {
  SessionStart: ["session.created"],
  SessionEnd: ["session_shutdown"],
  UserPromptSubmit: [
    "BeforeAgent",
    "user_prompt",
    "before_agent_start",
    "chat.message",
    "beforeSubmitPrompt",
    "userPromptSubmitted",
  ],
  PreToolUse: ["pre_tool_call", "BeforeTool", "tool_call", "tool.execute.before"],
  PostToolUse: ["post_tool_call", "AfterTool", "tool_result", "tool.execute.after"],
  PostToolUseFailure: [],
  PermissionRequest: [],
  Notification: [],
  Stop: ["AfterAgent", "agent_settled", "agent_end", "session.idle", "agentStop"],
  SubagentStart: [],
  SubagentStop: [],
  PreCompact: ["PreCompress", "session_before_compact", "experimental.session.compacting"],
  PostCompact: ["session_compact", "session.compacted"],
};

const CLAUDE_ONLY = [
  "ConfigChange",
  "CwdChanged",
  "DirectoryAdded",
  "Elicitation",
  "ElicitationResult",
  "FileChanged",
  "InstructionsLoaded",
  "MessageDisplay",
  "PermissionDenied",
  "PostModelSwitch",
  "PostToolBatch",
  "PreModelSwitch",
  "Setup",
  "StopFailure",
  "TaskCompleted",
  "TaskCreated",
  "TeammateIdle",
  "UserPromptExpansion",
  "WorktreeCreate",
  "WorktreeRemove",
];

export function claudeEvents(): string[] {
  return [...Object.keys(SPELLINGS), ...CLAUDE_ONLY];
}

/** Claude Code's name for an event. Case and punctuation do not count, so `session_start` is `SessionStart`. */
export function claudeEvent(spelling: string): string | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s._-]/g, "");
  return claudeEvents().find((event) => [event, ...(SPELLINGS[event] ?? [])].map(bare).includes(bare(spelling)));
}
