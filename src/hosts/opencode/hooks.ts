import { OPENCODE_TOOLS } from "../../runtime/hooks/host-tools.js";
import type { HookSupport } from "../hook-support.js";
import { translator } from "../hook-translate.js";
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

export const hooks: HookSupport = {
  folder: ownPath("hooks"),
  program: { file: ownPath("plugins/kitbag.js"), text: () => runtimeText("hooks-opencode") },
  translate: translator({ events: () => EVENTS, tools: OPENCODE_TOOLS }),
};
