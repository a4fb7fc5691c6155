import type { Hook } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import type { HostPath, Scope } from "./places.js";

export { HOOK_SPEC_FILE } from "../runtime/hooks/spec.js";

/** One item of `{ "hooks": { <event>: [{ matcher, "hooks": [<item>] }] } }`. */
export interface HookRegistration {
  event: string;
  matcher?: string;
  item: { type: "command"; command: string } & Record<string, unknown>;
}

/** One hook as one host needs it. */
export interface HostHook {
  /**
   * All of its folder, ending with `HOOK_SPEC_FILE`. Absent when none of its handlers can run on this host, and when
   * its registrations need neither a folder nor the `program`, as those of kitbag's own hook.
   */
  files?: WantedFiles;
  registrations: HookRegistration[];
  /** What this host cannot do of it, each as a clause: "it has no event for notification". */
  gaps: string[];
}

export interface HookSupport {
  /** Holds one folder for each hook, named by its id. */
  folder: HostPath;
  /** The JavaScript file that runs the hooks. It is there while any hook is, and is the same whichever they are. */
  program: { file: HostPath; text(scope: Scope): string };
  /** The JSON file of registrations. Absent where the host loads `program` by itself, which then finds the folders. */
  registry?: {
    file: HostPath;
    /** The id of the hook that a registered command starts, if `translate` wrote that command. */
    hookIdOf(command: string): string | undefined;
  };
  /** Pure: its result holds no absolute path and nothing from the environment. */
  translate(hook: Hook, scope: Scope): HostHook;
}
