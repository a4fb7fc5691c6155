import { readdirSync, readFileSync } from "node:fs";

/** The command lines of a process and all below it. */
export function commandLines(pid) {
  try {
    const tasks = readdirSync(`/proc/${pid}/task`);
    const children = tasks.flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").split(" "));
    return [readFileSync(`/proc/${pid}/cmdline`, "utf8"), ...children.filter(Boolean).flatMap(commandLines)];
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return [];
    throw error;
  }
}
