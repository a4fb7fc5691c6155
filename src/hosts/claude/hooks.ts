import { hookIdOf, RUNNER } from "../hook-command.js";
import { claudeEvents } from "../hook-events.js";
import type { HookRegistration, HookSupport } from "../hook-support.js";
import { GRACE_SECONDS, type Registering, translator } from "../hook-translate.js";
import { type OwnEvent, ownRegistrations } from "../own-hook.js";
import { runtimeText } from "../runtime-text.js";
import { ownPath } from "./paths.js";

// Copilot CLI runs these hooks too. It may not set the variable, and it denies a tool whose hook cannot start.
const FOLDERS = { project: `\${CLAUDE_PROJECT_DIR:-.}/.claude`, global: `\${CLAUDE_CONFIG_DIR:-$HOME/.claude}` };
const OR_WARN = ` || echo '{"systemMessage":"kitbag: a hook did not run. It needs node and ${RUNNER}."}'`;

function register({ handler: { event, matcher, timeoutSeconds }, scope, args }: Registering): HookRegistration[] {
  const command = `node "${FOLDERS[scope]}/hooks/${RUNNER}" ${args}${event === "PreToolUse" ? OR_WARN : ""}`;
  const timeout = Math.ceil(timeoutSeconds) + GRACE_SECONDS;
  return [{ event, ...(matcher && { matcher }), item: { type: "command", command, timeout } }];
}

const OWN_EVENTS: OwnEvent[] = [
  { event: "UserPromptSubmit" },
  { event: "PreToolUse", matcher: "Agent|Task" },
  { event: "PostToolUse", matcher: "^(Read|Edit|Write|NotebookEdit|Skill|mcp__.*__skill_load)$" },
  { event: "PostToolUse", matcher: "Bash", fields: { if: "Bash(kitbag load *)" } },
];

export const hooks: HookSupport = {
  folder: ownPath("hooks"),
  program: { file: ownPath(`hooks/${RUNNER}`), text: () => runtimeText("hooks-claude") },
  registry: { file: ownPath("settings.json"), hookIdOf },
  translate: translator({
    events: claudeEvents,
    register,
    own: () => ({ registrations: ownRegistrations("claude", OWN_EVENTS) }),
  }),
};
