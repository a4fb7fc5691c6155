import { holdsCredentials } from "../base/credentials.js";
import type { Settings } from "../config/settings.js";
import { indexPath, sealBlocks, unlessOutdated, unsealBlocks, wholeFileReader } from "../library/index-file.js";
import { type Place, settingsContent } from "./place.js";

/**
 * The merged settings, exactly. They are stored by the content of the two files, so the parser is loaded only after an
 * edit. Rejects with a `UserError` if a file is invalid.
 */
export async function settingsAt(place: Place): Promise<Settings> {
  const key = settingsContent(place);
  const path = indexPath(place.folders.cache, "settings", key);
  const stored = unlessOutdated(() => unsealBlocks<Settings>(key, wholeFileReader(path)).head);
  if (stored) return stored;
  const { openWorkspace } = await import("../config/workspace.js");
  const { writeCacheFile } = await import("../base/cache-write.js");
  const { settings } = openWorkspace({ cwd: place.cwd, env: place.env });
  if (settingsContent(place) === key && !holdsCredentials(key)) writeCacheFile(path, sealBlocks(key, settings));
  return settings;
}
