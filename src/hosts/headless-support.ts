import type { Environment } from "../base/environment.js";
import { tryParseJson } from "../base/json.js";
import { isRecord } from "../base/records.js";
import type { HostPlaces, SettingsReader } from "./places.js";
import type { Tokens } from "./tokens.js";

/** `none` has no tools and an empty folder, `read` can read the project, and `write` can also edit it. */
export type Access = "none" | "read" | "write";

/** An image that goes with the prompt. The model is shown its `name`, which is also the name of the file at `path`. */
export interface AttachedImage {
  name: string;
  path: string;
  mediaType: "image/png" | "image/jpeg";
  bytes: Uint8Array;
}

/** One request that a host is about to answer without a terminal. */
export interface Errand {
  access: Access;
  /** Absent for the host's own choice. */
  model?: string;
  /** Only for a host that has `profileFile`. */
  profile?: string;
  cwd: string;
  /** A private folder that is deleted afterwards. */
  scratch: string;
  images: AttachedImage[];
  places: HostPlaces;
  /** Throws for a file that it cannot read. */
  read: SettingsReader;
  /** The SKILL.md files that a `$name` in the prompt could mean, in the host's folders and in these. */
  mentionedSkills(moreFolders: string[]): string[];
}

export interface Start {
  args: string[];
  /** Changes to the environment. One that is undefined is removed. */
  env?: Environment;
  /** By path from the scratch folder. */
  files?: Record<string, string>;
  /** What goes to standard input, if not the prompt as it is. */
  input?(prompt: string): string;
}

/** What a host's output comes to. A `fault` is in the host's words, and means that `text` is no whole reply. */
export interface Outcome {
  text?: string;
  fault?: string;
  /** Why the host would not send every image, as a clause. */
  imagesDropped?: string;
  tokens?: Tokens;
}

/** How to put one prompt, on standard input, to a host with the user's login and none of the project's settings. */
export interface HostHeadless {
  start(errand: Errand): Start;
  /** `stdout` may lack its beginning, or its end if the host was stopped. */
  outcome(stdout: string): Outcome;
  loginHint: string;
  /** The user's settings that may hold a key, which a provider's error may repeat. */
  providerFile(places: HostPlaces): string;
  /** Where a named set of further settings is kept, if the host has such. */
  profileFile?(places: HostPlaces, name: string): string;
  /** The variable that moves the host's own folder. */
  folderVariable: string;
}

export const modelFlag = (model: string | undefined): string[] => (model ? ["--model", model] : []);

/** The objects among the lines. A launcher may print lines of its own, and the first or last may be cut. */
export function eventsIn(stdout: string): Record<string, unknown>[] {
  return stdout.split("\n").map(tryParseJson).filter(isRecord);
}
