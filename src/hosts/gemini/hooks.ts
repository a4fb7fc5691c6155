import { GEMINI_TOOLS } from "../../runtime/hooks/host-tools.js";
import { hookIdOf, RUNNER, startRunner } from "../hook-command.js";
import { hostMatcher } from "../hook-matchers.js";
import type { HookRegistration, HookSupport } from "../hook-support.js";
import { GRACE_SECONDS, type Registering, translator } from "../hook-translate.js";
import { OWN_HOOK_ID, type OwnEvent, ownRegistrations } from "../own-hook.js";
import { runtimeText } from "../runtime-text.js";
import { ownPath } from "./paths.js";

const EVENTS: Readonly<Record<string, string[]>> = {
  SessionStart: ["SessionStart"],
  SessionEnd: ["SessionEnd"],
  UserPromptSubmit: ["BeforeAgent"],
  // Gemini takes no context before a tool, so the second hands it over with the result.
  PreToolUse: ["BeforeTool", "AfterTool"],
  PostToolUse: ["AfterTool"],
  PostToolUseFailure: ["AfterTool"],
  Notification: ["Notification"],
  Stop: ["AfterAgent"],
  PreCompact: ["PreCompress"],
};

// Gemini pastes the value of any `$NAME` into the command unquoted, so the command has none.
const FOLDERS = { project: "process.env.GEMINI_PROJECT_DIR||'.'", global: "process.env.GEMINI_CLI_HOME||os.homedir()" };

function register({ id, handler, scope, args, tools }: Registering): HookRegistration[] {
  // Gemini takes any exit code above 1 as a denial, even that of a missing `node`.
  const command = `${startRunner(`${FOLDERS[scope]},'.gemini'`)} ${args}; exit 0`;
  const timeout = (Math.ceil(handler.timeoutSeconds) + GRACE_SECONDS) * 1000;
  const item = { type: "command", name: id.replaceAll("$", "_"), command, timeout } as const;
  return (EVENTS[handler.event] ?? []).map((event) => ({ event, ...(tools && { matcher: hostMatcher(tools) }), item }));
}

const OWN_EVENTS: OwnEvent[] = [
  { event: "BeforeAgent" },
  { event: "BeforeTool", matcher: "^invoke_agent$" },
  { event: "AfterTool", matcher: "^(read_file|write_file|replace|activate_skill|mcp_.*skill_load)$" },
];
const ownFields = (seconds: number) => ({ name: OWN_HOOK_ID, timeout: seconds * 1000 });

export const hooks: HookSupport = {
  folder: ownPath("hooks"),
  program: { file: ownPath(`hooks/${RUNNER}`), text: () => runtimeText("hooks-gemini") },
  registry: { file: ownPath("settings.json"), hookIdOf },
  translate: translator({
    events: () => Object.keys(EVENTS),
    tools: GEMINI_TOOLS,
    register,
    own: () => ({ registrations: ownRegistrations("gemini", OWN_EVENTS, ownFields) }),
  }),
};
