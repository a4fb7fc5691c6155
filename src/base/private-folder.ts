import { lstatIfExists } from "./files.js";

/** For one in /tmp, where anyone can take its name first. Windows has a temporary folder for each user. */
export function isPrivateFolder(folder: string): boolean {
  const stats = lstatIfExists(folder);
  if (!stats?.isDirectory()) return false;
  return !process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0);
}
