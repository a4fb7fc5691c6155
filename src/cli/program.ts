import { Command, Option } from "commander";
import type { Handler } from "./command.js";
import type { Group } from "./declare.js";
import { addCatalogOptions, declareAir, declareResolve, type RunAir } from "./groups/air.js";
import { declareBringIn } from "./groups/bring-in.js";
import { declareDeliver } from "./groups/deliver.js";
import { declareGates } from "./groups/gates.js";
import { declareInspect } from "./groups/inspect.js";
import { declareUse } from "./groups/use.js";
import { declareWrite } from "./groups/write.js";

/** Runs a handler with the parsed arguments and flags of its command. */
export type Dispatch = (handler: Handler<never>, command: Command) => Promise<void>;

function groupOf(parent: Command, dispatch: Dispatch): Group {
  return {
    command: (usage, summary, load, yes) =>
      parent
        .command(usage)
        .description(summary)
        .option("--json", "print one JSON object")
        .option("--trust", "trust the repository for this run only")
        .addOption(new Option("-y, --yes", yes).hideHelp(yes === undefined))
        .action(async function () {
          await dispatch(await load(), this);
        }),
    group: (name, summary) => groupOf(parent.command(name).description(summary).usage("<command>"), dispatch),
  };
}

/** Declares every command. A command's code is loaded only when it runs. */
export function createProgram(dispatch: Dispatch, runAir: RunAir): Command {
  const program = new Command("kitbag")
    .description("One kit of skills, hooks and MCP servers for every coding agent.")
    .version(PACKAGE_VERSION)

    .exitOverride()
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "").trim()}`,
    })
    .addHelpText("after", "\nStart with:\n  kitbag add <git url> --host claude --host codex");

  const root = groupOf(program, dispatch);
  const { command } = root;
  program.commandsGroup("Use:");
  declareUse(command);
  program.commandsGroup("Bring in:");
  declareBringIn(command);
  addCatalogOptions(program);
  program.commandsGroup("Deliver:");
  declareDeliver(command);
  declareResolve(command);
  declareAir(program, runAir);
  program.commandsGroup("Write:");
  declareWrite(command);
  program.commandsGroup("Inspect:");
  declareInspect(command);
  program.commandsGroup("Gates:");
  declareGates(root);
  program.helpCommand("help [command]", "Show a command's options");
  return program;
}
