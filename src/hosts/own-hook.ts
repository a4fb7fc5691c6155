// How `kitbag hook` is registered. What it answers is in src/hooks.
import type { Hook, HookHandler } from "../portable/artifact.js";
import type { HookRegistration } from "./hook-support.js";

export const OWN_HOOK_ID = "kitbag";

const TIMEOUT_SECONDS = 15;
const INSTALL =
  "This project uses kitbag, which is not on PATH. To get it, see the install section of the kitbag README.";
const STARTS_KITBAG = /^kitbag hook [a-z]+ (?:--context )?2>\/dev\/null \|\| /;

/**
 * kitbag's own hook. Where a host has a registry, `translate` gives registrations and no `files`: they start
 * `kitbag hook` directly, and need neither a folder nor the host's `program`.
 */
export function ownHook(): Hook {
  return { id: OWN_HOOK_ID, source: `@builtin/${OWN_HOOK_ID}`, files: new Map(), handlers: [], own: true };
}

export function isOwnCommand(command: string): boolean {
  return STARTS_KITBAG.test(command);
}

/** Without kitbag or Node it succeeds in silence. It still reads the payload, or the host would report a broken pipe. */
function quietly(args: string): string {
  return `kitbag hook ${args} 2>/dev/null || cat >/dev/null`;
}

/** Hosts cut each reply near 10,000 characters, so the index and the project's context are two. */
function startCommands(host: string): string[] {
  const hookSpecificOutput = { hookEventName: "SessionStart", additionalContext: INSTALL };
  const goesOn = `grep -Eq '"source": ?"(resume|fork|compact)"'`;
  const advise = `echo '${JSON.stringify({ systemMessage: INSTALL, hookSpecificOutput })}'`;
  return [`kitbag hook ${host} 2>/dev/null || ${goesOn} || ${advise}`, quietly(`${host} --context`)];
}

/** One of a host's events besides the start, by the host's own names. */
export interface OwnEvent {
  event: string;
  matcher?: string;
  /** Further fields of its item. */
  fields?: Record<string, unknown>;
}

/** The commands are the same in every scope, so a host that drops repeated commands runs each once. */
export function ownRegistrations(
  host: string,
  events: OwnEvent[],
  fieldsFor: (seconds: number) => Record<string, unknown> = (timeout) => ({ timeout }),
): HookRegistration[] {
  const item = (command: string) => ({ type: "command", command, ...fieldsFor(TIMEOUT_SECONDS) }) as const;
  return [
    ...startCommands(host).map((command) => ({ event: "SessionStart", item: item(command) })),
    ...events.map(({ fields, ...when }) => ({ ...when, item: { ...item(quietly(host)), ...fields } })),
  ];
}

/** For a host whose generated module starts the commands, from within the host's own process. */
export function ownHandlers(host: string, events: Pick<HookHandler, "event" | "matcher">[]): HookHandler[] {
  // Most shell calls are of no interest, and must not cost a start of Node.
  const ifOfInterest = `p=$(grep -E 'kitbag load|SKILL\\.md') || exit 0; printf %s "$p" | ${quietly(host)}`;
  return [
    ...startCommands(host).map((command) => ({ event: "SessionStart", command })),
    ...events.map((when) => ({ ...when, command: quietly(host) })),
    { event: "PostToolUse", matcher: "Bash", command: ifOfInterest },
  ].map((handler) => ({ ...handler, args: [], env: {}, timeoutSeconds: TIMEOUT_SECONDS }));
}
