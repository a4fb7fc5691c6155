import { CODEX_TOOLS } from "../../runtime/hooks/host-tools.js";
import { hookIdOf, RUNNER, startRunner } from "../hook-command.js";
import { hostMatcher } from "../hook-matchers.js";
import type { HookRegistration, HookSupport } from "../hook-support.js";
import { GRACE_SECONDS, type Registering, translator } from "../hook-translate.js";
import { type OwnEvent, ownRegistrations } from "../own-hook.js";
import { runtimeText } from "../runtime-text.js";
import { ownPath } from "./paths.js";

const EVENTS = [
  "SessionStart",
  "SessionEnd",
  "UserPromptSubmit",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "Stop",
  "SubagentStart",
  "SubagentStop",
  "PreCompact",
  "PostCompact",
];

/** Codex allows no more, and warns at every start about a hook that asks for it. */
const SESSION_END_SECONDS = 3;

// Codex names no project folder, so look upward for the one that has this hook, but never beyond the repository.
const FIND_PROJECT =
  "let d=process.cwd(),has=p=>fs.existsSync(path.join(d,p));" +
  "while((has('.codex/hooks/'+decodeURIComponent(process.argv[1]))||has('.git')||d==path.dirname(d))==false)d=path.dirname(d);";

function register({ handler, scope, args, tools }: Registering): HookRegistration[] {
  const { event } = handler;
  const start =
    scope === "project"
      ? startRunner("d,'.codex'", FIND_PROJECT)
      : startRunner("process.env.CODEX_HOME||os.homedir()+'/.codex'");
  // The body runs once for each file of a patch, and the last run may begin as its time is nearly up.
  const mayRunTwice = /ToolUse|Permission/.test(event) && (tools?.includes("apply_patch") ?? true);
  const timeout =
    event === "SessionEnd"
      ? SESSION_END_SECONDS
      : Math.ceil(handler.timeoutSeconds) * (mayRunTwice ? 2 : 1) + GRACE_SECONDS;
  return [
    {
      event,
      ...(tools && { matcher: hostMatcher(tools) }),
      item: { type: "command", command: `${start} ${args}`, timeout },
    },
  ];
}

const OWN_EVENTS: OwnEvent[] = [
  { event: "UserPromptSubmit" },
  { event: "PreToolUse", matcher: "^(collaboration)?spawn_agent$" },
  { event: "SubagentStart" },
  // Codex reads files, and so skills, through the shell.
  { event: "PostToolUse", matcher: "^(Bash|apply_patch|mcp__.*skill_load)$" },
];

export const hooks: HookSupport = {
  folder: ownPath("hooks"),
  program: { file: ownPath(`hooks/${RUNNER}`), text: () => runtimeText("hooks-codex") },
  registry: { file: ownPath("hooks.json"), hookIdOf },
  translate: translator({
    events: () => EVENTS,
    tools: CODEX_TOOLS,
    register,
    own: () => ({ registrations: ownRegistrations("codex", OWN_EVENTS) }),
  }),
};
