import { openWorkspace } from "../../config/workspace.js";
import type { FrontendProfile, FrontendProfileOptions } from "./types.js";

/** The repository's design language, read from its source. None of its code runs. */
export async function frontendProfile(options: FrontendProfileOptions = {}): Promise<FrontendProfile> {
  return (await import("./profile.js")).frontendProfile(openWorkspace(options), options);
}
