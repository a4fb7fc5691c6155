// `kitbag hook` within `kitbag probe`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { trace, VARIABLES_FILE } from "../runtime/hooks/trace.js";
import type { HookAnswer, HookEvent } from "./event.js";

/** The probe has moved the host's folders, but the hook is to answer as it does from the user's own. */
export function restoreVariables(folder: string): void {
  const own: Record<string, string | null> = JSON.parse(readFileSync(join(folder, VARIABLES_FILE), "utf8"));
  for (const [name, value] of Object.entries(own)) {
    if (value === null) delete process.env[name];
    else process.env[name] = value;
  }
}

export function traceAnswer({ name }: HookEvent, { context }: HookAnswer, problem?: string): void {
  trace({ id: "kitbag", event: name, context, problem });
}
