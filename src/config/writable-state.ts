import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { isWriteRefused, UserError } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { isPrivateFolder } from "../base/private-folder.js";
import { stampOfText } from "../base/stamp.js";
import { draftName } from "../base/write.js";
import type { Workspace } from "./workspace.js";

type Place = Pick<Workspace, "env" | "folders">;

/** Named after the state folder too, so that two homes of one user stay apart. */
function temporaryState({ env, folders }: Place): string {
  const base = env.TMPDIR && isAbsolute(env.TMPDIR) ? env.TMPDIR : tmpdir();
  return join(base, `kitbag-${process.getuid?.() ?? "user"}-${(stampOfText(folders.state) >>> 0).toString(36)}`);
}

/** Only a write tells: a sandbox may refuse what the folder's mode allows. */
function takesWrites(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const trial = draftName(join(folder, "trial"));
    writeFileSync(trial, "", { flag: "wx" });
    rmSync(trial, { force: true });
    return true;
  } catch (error) {
    if (isWriteRefused(error)) return false;
    throw error;
  }
}

/**
 * Makes and gives the folder `name` in the state folder or, where that is read-only, in a private temporary folder,
 * which is the same each time.
 */
export function writableState(place: Place, name: string): string {
  const usual = join(place.folders.state, name);
  if (takesWrites(usual)) return usual;
  const temporary = temporaryState(place);
  if (!lstatIfExists(temporary)) takesWrites(temporary);
  if (lstatIfExists(temporary) && !isPrivateFolder(temporary)) {
    throw new UserError(
      "STATE_NOT_PRIVATE",
      "The state folder is read-only, and the temporary one is not yours alone",
      {
        path: temporary,
        hint: "Delete it, or set TMPDIR or KITBAG_HOME to a folder of your own.",
      },
    );
  }
  if (isPrivateFolder(temporary) && takesWrites(join(temporary, name))) return join(temporary, name);
  throw new UserError("STATE_READ_ONLY", `kitbag can write neither to its state folder nor to ${dirname(temporary)}`, {
    path: place.folders.state,
    hint: "Set KITBAG_HOME or TMPDIR to a folder that you can write to.",
  });
}

/** Wherever `writableState` may have put `name`, inside a sandbox or outside it. Nothing is made. */
export function readableStates(place: Place, name: string): string[] {
  const temporary = temporaryState(place);
  return [place.folders.state, ...(isPrivateFolder(temporary) ? [temporary] : [])].map((state) => join(state, name));
}
