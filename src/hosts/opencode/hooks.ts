import { OPENCODE_TOOLS } from "../../runtime/hooks/host-tools.js";
import type { HookSupport } from "../hook-support.js";
import { translator } from "../hook-translate.js";
import { ownHandlers } from "../own-hook.js";
import { runtimeText } from "../runtime-text.js";
import { ownPath } from "./paths.js";

const EVENTS = [
  "SessionStart",
  "SessionEnd",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "Notification",
  "Stop",
  "SubagentStart",
  "SubagentStop",
  "PreCompact",
  "PostCompact",
];

const OWN_EVENTS = [
  { event: "UserPromptSubmit" },
  { event: "PreToolUse", matcher: "Agent" },
  { event: "PostToolUse", matcher: "^(Read|Edit|Write|Skill|mcp__.*skill_load)$" },
];

export const hooks: HookSupport = {
  folder: ownPath("hooks"),
  program: { file: ownPath("plugins/kitbag.js"), text: () => runtimeText("hooks-opencode") },
  translate: translator({
    events: () => EVENTS,
    tools: OPENCODE_TOOLS,
    own: () => ({ handlers: ownHandlers("opencode", OWN_EVENTS) }),
  }),
};
