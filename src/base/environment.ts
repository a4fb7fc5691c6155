import { delimiter, isAbsolute, join } from "node:path";
import { unlessBroken } from "./errors.js";
import { statIfExists } from "./files.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export function isProgram(path: string): boolean {
  const stats = unlessBroken(() => statIfExists(path));
  return stats?.isFile() === true && (process.platform === "win32" || (stats.mode & 0o111) !== 0);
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
