/** The payload field that a matcher is compared with. Claude Code ignores the matcher of a prompt or a stop. */
export const MATCHED_FIELD: Readonly<Record<string, string>> = {
  PreToolUse: "tool_name",
  PostToolUse: "tool_name",
  PostToolUseFailure: "tool_name",
  PermissionRequest: "tool_name",
  PermissionDenied: "tool_name",
  SessionStart: "source",
  SessionEnd: "reason",
  SubagentStart: "agent_type",
  SubagentStop: "agent_type",
  PreCompact: "trigger",
  PostCompact: "trigger",
  Notification: "notification_type",
};

/** The names in a matcher that Claude Code takes as a list of exact names. Any other is a regular expression. */
export function listedNames(matcher: string): string[] | undefined {
  return /^[\w|, -]+$/.test(matcher) ? matcher.split(/[|,]/).flatMap((name) => name.trim() || []) : undefined;
}

export function matches(matcher: string | undefined, value: string): boolean {
  if (matcher === undefined) return true;
  const test = (text: string): boolean => listedNames(text)?.includes(value) ?? new RegExp(text).test(value);
  // Some hosts write the hyphens of an MCP server's or tool's name as underscores.
  const withUnderscores = matcher.replace(/\[[^\]]*\]|\\?-/g, (part) => (part.startsWith("[") ? part : "_"));
  return test(matcher) || (value.startsWith("mcp__") && test(withUnderscores));
}
