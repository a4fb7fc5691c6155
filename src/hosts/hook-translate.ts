import type { Hook, HookHandler } from "../portable/artifact.js";
import { generated } from "../portable/files.js";
import { listedNames, MATCHED_FIELD } from "../runtime/hooks/matcher.js";
import { type HandlerSpec, HOOK_SPEC_FILE, HOOK_SPEC_VERSION } from "../runtime/hooks/spec.js";
import type { Tools } from "../runtime/hooks/tools.js";
import { runnerArguments } from "./hook-command.js";
import { claudeEvent } from "./hook-events.js";
import { hostToolsFor, withClaudeNames } from "./hook-matchers.js";
import { anchorArguments, anchorCommand } from "./hook-paths.js";
import type { HookRegistration, HookSupport } from "./hook-support.js";
import type { Scope } from "./places.js";

const DEFAULT_TIMEOUT_SECONDS = 60;
const MAX_TIMEOUT_SECONDS = 86_400;
/** The host waits this much longer than the runner, so that the runner ends a body and says why. */
export const GRACE_SECONDS = 5;

export interface Registering {
  id: string;
  handler: HandlerSpec;
  scope: Scope;
  /** For the runner's command line. */
  args: string;
  /** The host's names of the tools that the handler is for, when its matcher lists them. */
  tools?: string[];
}

/** What one host can do with hooks. */
export interface HookAbilities {
  /** By Claude Code's names. */
  events(): readonly string[];
  /** Absent where the tools are Claude Code's own. */
  tools?: Tools;
  /** Absent where the host needs no registration. */
  register?(registering: Registering): HookRegistration[];
  /** kitbag's own hook: registered directly where the host starts commands itself, else run like any other. */
  own(): { registrations: HookRegistration[] } | { handlers: HookHandler[] };
}

function isPattern(matcher: string): boolean {
  try {
    return Boolean(listedNames(matcher) ?? new RegExp(matcher));
  } catch {
    return false;
  }
}

/** The handler as the runner reads it, or the gap that keeps it from this host. */
function specOf(handler: HookHandler, hook: Hook, host: HookAbilities): HandlerSpec | string {
  const event = claudeEvent(handler.event);
  if (!event || !host.events().includes(event)) return `it has no event for ${handler.event}`;

  const written = ["", "*"].includes(handler.matcher?.trim() ?? "") ? undefined : handler.matcher;
  if (written && MATCHED_FIELD[event] && !isPattern(written)) {
    return `it cannot use the matcher ${JSON.stringify(written)}, which is not a valid regular expression`;
  }
  const isForTools = MATCHED_FIELD[event] === "tool_name";
  const matcher = written && isForTools ? withClaudeNames(written) : written;
  if (isForTools && host.tools && hostToolsFor(matcher, host.tools)?.length === 0)
    return `it has no tool that matches ${written}`;

  const { timeoutSeconds = 0 } = handler;
  return {
    event,
    matcher,
    command: anchorCommand(handler, hook),
    args: anchorArguments(handler, hook),
    env: handler.env,
    timeoutSeconds: timeoutSeconds > 0 ? Math.min(timeoutSeconds, MAX_TIMEOUT_SECONDS) : DEFAULT_TIMEOUT_SECONDS,
  };
}

export function translator(host: HookAbilities): HookSupport["translate"] {
  return (hook, scope) => {
    const wanted = hook.own ? host.own() : hook;
    if ("registrations" in wanted) return { ...wanted, gaps: [] };
    const results = wanted.handlers.map((handler) => specOf(handler, hook, host));
    const gaps = [...new Set(results.filter((result) => typeof result === "string"))];
    const handlers = results.filter((result) => typeof result !== "string");
    if (handlers.length === 0) return { registrations: [], gaps };

    const registrations = handlers.flatMap((handler) => {
      const position = handlers.filter(({ event }) => event === handler.event).indexOf(handler);
      const isForTools = MATCHED_FIELD[handler.event] === "tool_name";
      const tools = isForTools && host.tools ? hostToolsFor(handler.matcher, host.tools) : undefined;
      return (
        host.register?.({
          id: hook.id,
          handler,
          scope,
          args: runnerArguments(hook.id, handler.event, position),
          tools,
        }) ?? []
      );
    });
    const files = new Map([...hook.files].filter(([path]) => path !== HOOK_SPEC_FILE));
    files.set(HOOK_SPEC_FILE, generated(`${JSON.stringify({ version: HOOK_SPEC_VERSION, handlers }, null, 2)}\n`));
    return { files, registrations, gaps };
  };
}
