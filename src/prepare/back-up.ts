import { mkdirSync, mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { copyExactly } from "../base/copy.js";
import type { Workspace } from "../config/workspace.js";
import type { Plan } from "./plan.js";

/** Saves whatever of the user's a plan replaces. Gives the folder that holds it, if there is any. */
export function backUp({ folders }: Workspace, plan: Plan): string | undefined {
  const files = [
    ...plan.folders.flatMap(({ folder, backUp: paths }) => paths.map((path) => join(folder, path))),
    ...[...plan.programs, ...plan.settings].filter((change) => change.backUp).map(({ file }) => file),
  ];
  if (files.length === 0) return undefined;
  const backups = join(folders.state, "backups");
  mkdirSync(backups, { recursive: true });
  const backup = mkdtempSync(join(backups, `${new Date().toISOString().replace(/:|\..*/g, "")}-`));
  for (const file of files) {
    // A host's folder can lie outside the home folder.
    const path = plan.target
      .relative(file)
      .replace(/(?<=^(\.\.\/)*)\.\.\//g, "_/")
      .replace(":", "");
    mkdirSync(dirname(join(backup, path)), { recursive: true });
    copyExactly(file, join(backup, path));
  }
  return backup;
}
