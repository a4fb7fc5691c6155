import { warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import { sealed, sealState, withLf } from "../ownership/sealed-file.js";
import { placeName } from "./places.js";
import type { PlanContext } from "./plan-context.js";

/** What to do to the generated file that runs a host's hooks. */
export interface ProgramChange {
  action: "add" | "update" | "remove";
  file: string;
  was: string;
  /** Empty for a removal. */
  text: string;
  backUp: boolean;
}

/** Without `body`, plans its removal. Throws if a file of the user's stands where it belongs. */
export function planProgram({ target, draft, force }: PlanContext, file: string, body: string | undefined): void {
  draft.visited.add(placeName(target, file));
  const found = readTextIfExists(file);
  const state = found === undefined ? "absent" : sealState(found);
  if (body === undefined && (state === "absent" || state === "foreign")) return;
  if (state === "foreign") {
    throw new UserError("FILE_NOT_OURS", "This file is yours, and kitbag needs its name to run hooks", {
      path: file,
      hint: "Rename or remove it.",
    });
  }

  const [was, text] = [found ?? "", body === undefined ? "" : sealed(body)];
  const isKept = state === "edited" && !force;
  if (isKept || body !== undefined) draft.claims.files.push(target.relative(file));
  if (isKept) {
    const hint = "Pass --force to discard it after a backup.";
    draft.diagnostics.push(warning("FILE_EDITED", "Your edit of this generated file was kept", { path: file, hint }));
    draft.keptEdits.push(target.relative(file));
  } else if (withLf(was) !== text) {
    const action = body === undefined ? "remove" : state === "absent" ? "add" : "update";
    draft.programs.push({ action, file, was, text, backUp: state === "edited" });
  }
}
