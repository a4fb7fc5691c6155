import { delimiter, isAbsolute, join } from "node:path";
import { isSystemError } from "./errors.js";
import { statIfExists } from "./files.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export function isProgram(path: string): boolean {
  try {
    const stats = statIfExists(path);
    return stats?.isFile() === true && (process.platform === "win32" || (stats.mode & 0o111) !== 0);
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}

/** Looks a program up without running it. Relative PATH entries are skipped: they would find a repository's files. */
export function findOnPath(program: string, env: Environment): string | undefined {
  const endings = process.platform === "win32" ? (env.PATHEXT ?? ".EXE;.CMD").split(";") : [""];
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    .flatMap((folder) => endings.map((ending) => join(folder, program + ending)))
    .find(isProgram);
}
