import { dirname, join } from "node:path";
import { findOnPath } from "../base/environment.js";
import { isSystemError, UserError } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";

export function programOf({ program, name }: Host, { env }: Workspace): string {
  const found = findOnPath(program, env);
  if (found) return found;
  throw new UserError("HOST_MISSING", `There is no \`${program}\` on PATH`, {
    hint: `Install ${name}, or add its folder to PATH.`,
  });
}

/** What a `.cmd` file of npm's passes its arguments to, from its own folder. */
const SHIM_TARGET = /"%(?:dp0%|~dp0)\\([^"]+)" +%\*/;

/**
 * On Windows, npm installs a host as a `.cmd` file, which Node does not start. Libraries such as cross-spawn go through
 * cmd.exe, whose command line is one line of 8,191 characters: too little for a prompt. So its target is started.
 */
export function commandLine(program: string, args: string[]): [program: string, args: string[]] {
  const target = /\.cmd$/i.test(program) && SHIM_TARGET.exec(readTextIfExists(program) ?? "")?.[1];
  if (!target) return [program, args];
  const file = join(dirname(program), ...target.split("\\"));
  return /\.exe$/i.test(file) ? [file, args] : [process.execPath, [file, ...args]];
}

export function notStarted(program: string, cause: unknown): unknown {
  if (!isSystemError(cause)) return cause;
  const hint =
    cause.code === "E2BIG"
      ? "Its arguments are too long for this system. Pass --bare, or shorten the files that `kitbag context` lists."
      : "Check that it starts by itself.";
  return new UserError("HOST_NOT_STARTED", `The host did not start (${cause.code})`, { path: program, hint, cause });
}
