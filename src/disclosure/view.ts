// A view is the small file from which hooks learn how the library of a folder was last resolved.
import type { Stamp } from "../base/stamp.js";
import { isTrustedByVariable } from "../config/project.js";
import { indexPath } from "../library/index-file.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { Source } from "../library/sources.js";
import type { Place } from "./place.js";

/** An operator's skills folder that counts only while a variable, such as `CLAUDE_CONFIG_DIR`, has this value. */
export interface MovedFolder {
  folder: string;
  variable: string;
  value: string;
}

/** Two blocks follow for each part: its masks of live documents and of winners. */
export interface View {
  parts: { pack: string; source: Source }[];
  /** The winners that are untrusted, or are not named by their scope and id alone. */
  exceptions: Pick<LibrarySkill, "id" | "qualifiedId" | "trusted">[];
  /** The `consentStamp` from before its files were read. */
  consent: Stamp;
  /** The operator's skills folders. A new skill there can make a repository's an override that nobody accepted. */
  operatorFolders: [path: string, stamp: Stamp][];
  moved: MovedFolder[];
}

/** A session that trusts the repository or names a catalog through its environment has views of its own. */
export function viewFile({ env, folders, project }: Place, folder: string): { path: string; key: string } {
  const key = JSON.stringify([folder, project, folders, isTrustedByVariable(env, project), env.AIR_CONFIG || ""]);
  return { path: indexPath(folders.cache, "views", key), key };
}
