import { Command, InvalidArgumentError, Option } from "commander";
import type { Handler } from "./command.js";

/** Runs a handler with the parsed arguments and flags of its command. */
export type Dispatch = (handler: Handler<never>, command: Command) => Promise<void>;

function collect(value: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...value
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}

function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\d{1,15}$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  };
}

const use = () => import("./commands/use.js");
const packages = () => import("./commands/packages.js");
const project = () => import("./commands/project.js");
const deliver = () => import("./commands/deliver.js");
const write = () => import("./commands/write.js");
const inspect = () => import("./commands/inspect.js");

/** Declares every command. A command's code is loaded only when it runs. */
export function createProgram(dispatch: Dispatch): Command {
  const program = new Command("kitbag")
    .description("One kit of skills for every coding agent.")
    .version(PACKAGE_VERSION)

    .exitOverride()
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "").trim()}`,
    })
    .addHelpText("after", "\nStart with:\n  kitbag add <git url> --host claude --host codex");

  function command(usage: string, summary: string, load: () => Promise<Handler<never>>, yes?: string): Command {
    return program
      .command(usage)
      .description(summary)
      .option("--json", "print one JSON object")
      .option("--trust", "trust the repository for this run only")
      .addOption(new Option("-y, --yes", yes).hideHelp(yes === undefined))
      .action(async function () {
        await dispatch(await load(), this);
      });
  }
  const builtInOnly = ["--built-in-only", "only the skills that ship with kitbag"] as const;
  const noPrepare = ["--no-prepare", "leave the hosts' files as they are"] as const;
  const dryRun = ["--dry-run", "show the changes without making them"] as const;
  const gatingHost = ["--host <host>", "check against this host (default: the one that runs this)"] as const;
  const hostAsFlag = (): Option => new Option("--host <host>").argParser(collect).hideHelp();

  program.commandsGroup("Use:");
  command("list", "List every skill", async () => (await use()).list)
    .option("--full", "add instructions and resources")
    .option(...builtInOnly);
  command("show <id>", "Inspect a skill, without gates or journal", async () => (await use()).show).option(
    ...builtInOnly,
  );
  command("match <task...>", "Rank the skills for a task", async () => (await use()).match)
    .option("--phase <phase>", "favour skills of this phase")
    .option("--limit <count>", "the most to show (default: 5)", wholeNumber(1))
    .option(...builtInOnly);
  command("load <id>", "Print a skill's instructions for a model", async () => (await use()).load)
    .option(...gatingHost)
    .option(...builtInOnly);
  command("read <id> <path>", "Print one of a skill's resources", async () => (await use()).read)
    .option("--offset <byte>", "continue from here", wholeNumber(0))
    .option(...builtInOnly);

  program.commandsGroup("Bring in:");
  command("init", "Write kitbag.json with the installed hosts", async () => (await project()).init).option(
    "--host <host>",
    "use this host (repeatable)",
    collect,
  );
  command("add <source>", "Add a git repository of skills", async () => (await packages()).add, "accept what it brings")
    .option("--host <host>", "deliver to this host (repeatable)", collect)
    .option("--skill <id>", "take only this skill (repeatable)", collect)
    .option("--name <name>", "the package's name (default: the repository's)")
    .option("--ref <ref>", "a branch, tag or commit")
    .option("-g, --global", "add it for yourself, in every project")
    .option(...noPrepare);
  command("packages", "List the packages", async () => (await packages()).packages).option(
    "-g, --global",
    "only global ones",
  );
  command("update [name]", "Fast-forward packages", async () => (await packages()).update, "accept the changes")
    .option("-g, --global", "only global packages")
    .option(...noPrepare);
  command("remove <name>", "Remove a package and its copies", async () => (await packages()).remove)
    .option("-g, --global", "the global package of that name")
    .option("--force", "delete a global package even if you changed its clone")
    .option(...noPrepare);
  command(
    "trust",
    "Review and accept what the repository asks for",
    async () => (await project()).trust,
    "accept it all",
  ).option("--revoke", "take your trust back");

  program.commandsGroup("Deliver:");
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

  program.commandsGroup("Write:");
  command("new <id...>", "Start a skill", async () => (await write()).create)
    .usage("[options] [skill] <id>")
    .option("--description <text>", "when to use the skill")
    .option("-g, --global", "among your own skills instead of the project's")
    .option("--dir <folder>", "in this skills folder");
  command("validate [path]", "Check skills for faults", async () => (await write()).validate).option(
    "--strict",
    "also apply the Agent Skills spec and the strict limits",
  );
  command("export <id>", "Write a skill as a portable bundle", async () => (await write()).exportBundle)
    .requiredOption("--dir <folder>", "write it to <folder>/<id>")
    .option(...builtInOnly);

  program.commandsGroup("Inspect:");
  command("capabilities", "Show what skills may require here", async () => (await inspect()).capabilities).option(
    ...gatingHost,
  );
  command("journal", "Show which skills were loaded", async () => (await inspect()).journal).option(
    "--limit <count>",
    "only the newest",
    wholeNumber(1),
  );
  program.helpCommand("help [command]", "Show a command's options");
  return program;
}
