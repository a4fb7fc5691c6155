import { appendFileSync, realpathSync } from "node:fs";
import { join } from "node:path";

/** Names the folder of a running `kitbag probe`. */
export const PROBE_VARIABLE = "KITBAG_PROBE";
export const TRACE_FILE = "trace.jsonl";
/** The user's own values of the variables that the probe has changed; null for one that was unset. */
export const VARIABLES_FILE = "variables.json";

/** One run of a hook's body. */
export interface Firing {
  id: string;
  event: string;
  /** As a real path, since the probe reaches the user's hooks through links. Absent when `kitbag hook` speaks for itself. */
  folder?: string;
  context?: string;
  denied?: string;
  problem?: string;
  /** Those whose values it printed. A host gives hooks more than the probe gave it, from its settings and `.env` files. */
  variables?: [name: string, value: string | undefined][];
}

/** Tells a probe, if one is running. */
export function trace(firing: Firing): void {
  const probe = process.env[PROBE_VARIABLE];
  if (!probe) return;
  try {
    const folder = firing.folder && realpathSync(firing.folder);
    const said = [firing.context, firing.denied, firing.problem].join("\n");
    const variables = Object.entries(process.env).filter(
      ([, value]) => value && [value, JSON.stringify(value).slice(1, -1)].some((form) => said.includes(form)),
    );
    appendFileSync(join(probe, TRACE_FILE), `${JSON.stringify({ ...firing, folder, variables })}\n`, { mode: 0o600 });
  } catch {
    // The probe has ended, and a guard's answer must still arrive.
  }
}
