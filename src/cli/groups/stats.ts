import type { Group } from "../declare.js";

const commands = () => import("../commands/stats.js");

export function declareStats({ command }: Group): void {
  command("stats [id]", "Show the time, failures and tokens of each phase", async () => (await commands()).stats)
    .option("--all", "add up every workflow of this worktree")
    .option("--clear", "delete this worktree's stats");
}
