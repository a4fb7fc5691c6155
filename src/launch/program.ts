import { findOnPath } from "../base/environment.js";
import { isSystemError, UserError } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";

export function programOf({ program, name }: Host, { env }: Workspace): string {
  const found = findOnPath(program, env);
  if (found) return found;
  throw new UserError("HOST_MISSING", `There is no \`${program}\` on PATH`, {
    hint: `Install ${name}, or add its folder to PATH.`,
  });
}

export function notStarted(program: string, cause: unknown): unknown {
  if (!isSystemError(cause)) return cause;
  const hint =
    cause.code === "E2BIG"
      ? "Its arguments are too long for this system. Pass --bare, or shorten the files that `kitbag context` lists."
      : "Check that it starts by itself.";
  return new UserError("HOST_NOT_STARTED", `The host did not start (${cause.code})`, { path: program, hint, cause });
}
