import { Option } from "commander";
import type { Declare } from "../declare.js";
import { collect } from "../options.js";

const deliver = () => import("../commands/deliver.js");
const dryRun = ["--dry-run", "show the changes without making them"] as const;
const hostAsFlag = (): Option => new Option("--host <host>").argParser(collect).hideHelp();

export function declareDeliver(command: Declare): void {
  command("prepare [host...]", "Deliver the project's skills to hosts", async () => (await deliver()).prepare)
    .addOption(hostAsFlag())
    .option("-g, --global", "deliver your own skills to the hosts' user folders")
    .option(...dryRun)
    .option("--check", "change nothing, and exit 1 if anything would change")
    .option("--frozen", "verify packages against kitbag.lock, and never change it")
    .option("--force", "replace delivered files that you edited, after a backup");
  command("clean [host...]", "Remove what prepare wrote", async () => (await deliver()).clean)
    .addOption(hostAsFlag())
    .option("-g, --global", "from the hosts' user folders")
    .option(...dryRun)
    .option("--force", "also remove delivered files that you edited, after a backup");
}
