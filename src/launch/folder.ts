import { randomBytes } from "node:crypto";
import { accessSync, constants, mkdirSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { unlessBroken } from "../base/errors.js";
import { listFolder, lstatIfExists, readTextIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { ancestors } from "../base/paths.js";
import { shellWord } from "../base/text.js";
import { DAY_MS } from "../base/timers.js";
import { writeAtomically } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";
import type { LaunchFiles } from "../hosts/launch-support.js";
import type { LaunchFolder } from "./types.js";

/** Goes first on the host's PATH, so that `kitbag` there is the one that started it, however that was found. */
export const BIN = "bin";

const UNUSED_MS = 30 * DAY_MS;

function launchers(): LaunchFiles {
  // Source files and built files both lie two folders below the package's root.
  const command = [process.execPath, fileURLToPath(new URL("../../dist/lib/bin.cjs", import.meta.url))];
  return {
    [`${BIN}/kitbag`]: `#!/bin/sh\nexec ${command.map(shellWord).join(" ")} "$@"\n`,
    ...(process.platform === "win32" && { [`${BIN}/kitbag.cmd`]: `@"${command.join('" "')}" %*\r\n` }),
  };
}

function canWriteIn(folder: string): boolean {
  const answer = unlessBroken(() => {
    const nearest = ancestors(folder).find(lstatIfExists) ?? folder;
    accessSync(`${nearest}/`, constants.W_OK);
    return true;
  });
  return answer === true;
}

/**
 * Named by its content, so that launches share a folder only when they agree on all of it, a session that goes on in
 * the background keeps its files, and paths in a prompt stay the same.
 */
export function planFolder({ folders, env }: Workspace, hostFiles: LaunchFiles): LaunchFolder {
  const files = { ...launchers(), ...hostFiles };
  const launches = join(folders.state, "launches");
  const name = sha256(JSON.stringify(files)).slice(0, 16);
  if (canWriteIn(launches)) return { path: join(launches, name), temporary: false, files };
  const own = resolve(env.TMPDIR || tmpdir(), `kitbag-${randomBytes(12).toString("hex")}`);
  return { path: join(own, name), temporary: true, files };
}

function prune(launches: string): void {
  for (const { name } of listFolder(launches)) {
    const folder = join(launches, name);
    const usedAt = lstatIfExists(folder)?.mtimeMs ?? Date.now();
    if (Date.now() - usedAt > UNUSED_MS) unlessBroken(() => rmSync(folder, { recursive: true, force: true }));
  }
}

/** Mends a folder that is already there, one whole file at a time, since a session may be reading it. */
export function writeFolder({ path, temporary, files }: LaunchFolder): void {
  // Private, as it may hold the user's instructions. A temporary one must be new.
  mkdirSync(dirname(path), { recursive: !temporary, mode: 0o700 });
  mkdirSync(path, { recursive: true });
  utimesSync(path, new Date(), new Date());
  for (const [name, text] of Object.entries(files)) {
    const file = join(path, name);
    const mode = name.startsWith(`${BIN}/`) ? 0o700 : 0o600;
    if (unlessBroken(() => readTextIfExists(file)) !== text) writeAtomically(file, text, { durable: false, mode });
  }
  prune(dirname(path));
}

export function releaseFolder({ path, temporary }: LaunchFolder): void {
  if (temporary) rmSync(dirname(path), { recursive: true, force: true });
}
