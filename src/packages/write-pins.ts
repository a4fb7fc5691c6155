import { rmSync } from "node:fs";
import { writeIfChanged } from "../base/write.js";
import type { Project } from "../config/project.js";
import { lockfileText, type Pins, readPins } from "./lockfile.js";

/** Changes the lock as it is on disk now. The caller holds the project's lock. */
export function editPins(project: Project, edit: (pins: Pins) => void): void {
  const pins = readPins(project);
  edit(pins);
  if (pins.size === 0) rmSync(project.lockFile, { force: true });
  else writeIfChanged(project.lockFile, lockfileText(pins));
}
