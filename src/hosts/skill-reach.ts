import type { Environment } from "../base/environment.js";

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

export const FULL_REACH: SkillReach = {
  onlyWhereStarted: [],
  entersBundles: true,
  namesByFolder: false,
  skips: () => false,
};
