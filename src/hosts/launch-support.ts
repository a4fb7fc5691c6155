import type { Environment } from "../base/environment.js";
import { registeredHooks } from "./hook-registry.js";
import type { HostHook } from "./hook-support.js";
import { isOwnCommand, OWN_HOOK_ID } from "./own-hook.js";
import type { HostPlaces, SettingsReader } from "./places.js";

/** A session that is about to start, as the user asked for it. */
export interface Session {
  args: readonly string[];
  cwd: string;
  places: HostPlaces;
  read: SettingsReader;
}

/** What a host can be given for one session, beyond text for its prompt. */
export interface Abilities {
  /**
   * How kitbag's own hook gets to run. It is `attached` only where that bypasses no trust of the host's. One that
   * `prepare` registered is `doubtful` while the host's approval is missing, which the user may give as it starts.
   */
  hook?: "attached" | "prepared" | "doubtful";
  stubs?: boolean;
  /** The name by which the model would dispatch the lean agent. */
  worker?: string;
}

export interface Attachment {
  /** For the system prompt. It may be empty. */
  prompt: string;
  /** kitbag's own, where it is to be attached. */
  hook?: HostHook;
  /** The text of each SKILL.md, by a name of letters, digits, `_` and `-`. */
  stubs: ReadonlyMap<string, string>;
  worker: boolean;
  /** Commands that need no approval, whatever arguments follow them. */
  allowed: readonly string[];
}

/** By portable path below the launch's folder. They never hold that folder's path, which follows from them. */
export type LaunchFiles = Record<string, string>;

export interface Start {
  /** All of them, the user's among them. */
  args: string[];
  env?: Environment;
}

/** How one host takes the library for one session, with no file of the user's changed. All of it is pure. */
export interface HostLaunch {
  /** First arguments that start no session. They get nothing attached. */
  utilities: readonly string[];
  abilities(session: Session): Abilities;
  files(attachment: Attachment): LaunchFiles;
  /** `variables` are those that kitbag sets for the commands that the host runs. */
  start(session: Session, attachment: Attachment, folder: string, variables: Environment): Start;
}

/** The hook's own files, in its folder below `folder`. */
export function hookFiles({ files }: HostHook, folder: string): LaunchFiles {
  return Object.fromEntries(
    [...(files ?? [])].flatMap(([path, file]) =>
      "text" in file ? [[`${folder}/${OWN_HOOK_ID}/${path}`, file.text]] : [],
    ),
  );
}

/** Whether the content of a host's registry starts kitbag's own hook with each session. */
export function registersOwnHook(registry: unknown): boolean {
  return registeredHooks(registry).some(({ event, command = "" }) => event === "SessionStart" && isOwnCommand(command));
}
