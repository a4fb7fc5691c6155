import { join } from "node:path";
import type { HostPath } from "./places.js";

/** Every host but Claude Code reads it. */
export const SHARED_SKILLS_FOLDER: HostPath = {
  project: ".agents/skills",
  user: ({ home }) => join(home, ".agents/skills"),
};

/** For a host that searches with no limit. */
export const ANY_DEPTH = Number.POSITIVE_INFINITY;
