import { execFileSync } from "node:child_process";

/** Every process that names one of the folders: Vite by its path, and a browser's by their profile and their home. */
export function processesOf(...folders) {
  const rows = execFileSync("ps", ["-A", "-ww", "-o", "pid=", "-o", "args="], { encoding: "utf8" }).split("\n");
  return rows.filter((row) => folders.some((folder) => row.includes(folder))).map((row) => Number.parseInt(row, 10));
}
