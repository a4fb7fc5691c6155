import { join } from "node:path";
import type { Environment } from "../base/environment.js";
import type { Host } from "./host.js";
import { readsClaudeFiles } from "./opencode/claude-files.js";

/** Where a host's search for skills stops short, and how it tells them apart. */
export interface SkillReach {
  /** The project folders that it reads only in its working directory, and not in those above. */
  onlyWhereStarted: readonly string[];
  /** Whether it finds a skill inside another skill's folder. */
  entersBundles: boolean;
  /** Whether a skill goes by its folder's name. Another `name` then follows in brackets, and clashes with nothing. */
  namesByFolder: boolean;
  /** Whether a variable has turned one of its folders off. */
  skips(folder: string, env: Environment): boolean;
}

const REACH: Readonly<Record<string, Partial<SkillReach>>> = {
  claude: { namesByFolder: true },
  gemini: { onlyWhereStarted: [".agents/skills", ".gemini/skills"] },
  pi: { onlyWhereStarted: [".pi/skills"], entersBundles: false },
  opencode: { skips: (folder, env) => folder.endsWith(join(".claude", "skills")) && !readsClaudeFiles(env, "SKILLS") },
};

export function skillReach({ id }: Host): SkillReach {
  return { onlyWhereStarted: [], entersBundles: true, namesByFolder: false, skips: () => false, ...REACH[id] };
}
