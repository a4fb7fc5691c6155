import { type Command, Option } from "commander";
import type { Declare } from "../declare.js";
import {
  BUILT_IN_ONLY,
  CONFIG,
  collect,
  GATING_HOST,
  gitProtocol,
  hostAsFlag,
  LENIENT,
  SELECTABLE,
  TARGET,
} from "../options.js";

const deliver = () => import("../commands/deliver.js");
const dryRun = ["--dry-run", "show the changes without making them"] as const;

function addSelectionFlags(command: Command): void {
  command.optionsGroup("Choosing from a catalog:").option(...CONFIG);
  command.option("--root <id>", "deliver this root's defaults (default: the root that fits the repository)");
  for (const [flag, noun] of Object.entries(SELECTABLE)) {
    command.option(`--${flag} <id...>`, `add these ${noun}`, collect);
    command.option(`--without-${flag} <id...>`, `leave these ${noun} out`, collect);
  }
  command
    .option("--without-defaults", "start from nothing")
    .option("--no-subagent-merge", "leave out the defaults of the root's subagent roots")
    .option(...LENIENT)
    .option("--secrets-file <file>", "write the values in this JSON file into the hosts' files")
    .addOption(gitProtocol());
}

export function declareDeliver(command: Declare): void {
  const prepare = command(
    "prepare [host...]",
    "Deliver skills, hooks and MCP servers to hosts",
    async () => (await deliver()).prepare,
    "let hosts run kitbag's match, load and read without asking",
  )
    .addOption(hostAsFlag())
    .option(...TARGET)
    .option("-g, --global", "deliver your own skills to the hosts' user folders")
    .option("--all", "list every skill natively, whatever the budget")
    .option(...dryRun)
    .option("--check", "change nothing, and exit 1 if anything would change")
    .option("--frozen", "verify packages against kitbag.lock, and never change it")
    .option("--force", "replace delivered files that you edited, after a backup");
  addSelectionFlags(prepare);
  command("clean [host...]", "Remove what prepare wrote", async () => (await deliver()).clean)
    .addOption(hostAsFlag())
    .option(...TARGET)
    .option("-g, --global", "from the hosts' user folders")
    .option(...dryRun)
    .option("--force", "also remove delivered files that you edited, after a backup");
  command("mcp", "Serve the library to a host over stdio", async () => (await import("../commands/mcp.js")).mcp)
    .option(...GATING_HOST)
    .option(...TARGET)
    .option(...CONFIG)
    .option(...BUILT_IN_ONLY);
  command(
    "run <host> [args...]",
    "Start a host with the library attached",
    async () => (await import("../commands/run.js")).run,
  )
    .usage("[options] <host> [-- args]")
    .addOption(
      new Option("--role <role>", "only an orchestrator's model is shown the library")
        .choices(["orchestrator", "worker", "single"])
        .default("orchestrator"),
    )
    .option("--bare", "add no project context")
    .option("--dry-run", "show the command, variables and files, and start nothing")
    .option(...CONFIG);
}

/** Only for its help: bin.cts gives the command itself to a program of its own. */
export function declareHook(program: Command): void {
  program
    .command("hook [host]")
    .description("Answer a host's event from stdin; prepare registers it")
    .option("--context", "answer with the project's instruction files");
}
