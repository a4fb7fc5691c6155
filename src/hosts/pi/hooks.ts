import { PI_TOOLS } from "../../runtime/hooks/pi-dialect.js";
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
  "Stop",
  "PreCompact",
  "PostCompact",
];

const OWN_EVENTS = [
  { event: "UserPromptSubmit" },
  { event: "PostToolUse", matcher: "^(Read|Edit|Write|mcp__.*skill_load)$" },
];

export const hooks: HookSupport = {
  // Pi warns about a folder named `hooks`, which its extensions once lived in.
  folder: ownPath("kitbag-hooks"),
  program: { file: ownPath("extensions/kitbag.js"), text: () => runtimeText("hooks-pi") },
  translate: translator({
    events: () => EVENTS,
    tools: PI_TOOLS,
    own: () => ({ handlers: ownHandlers("pi", OWN_EVENTS) }),
  }),
};
