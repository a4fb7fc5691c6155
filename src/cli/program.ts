import { Argument, Command, Option } from "commander";
import type { Handler } from "./command.js";
import { nameOf } from "./command-tree.js";
import type { Group } from "./declare.js";
import { examplesOf } from "./examples.js";
import { declareAir, declareResolve, type RunAir } from "./groups/air.js";
import { declareBringIn } from "./groups/bring-in.js";
import { declareDeliver, declareHook } from "./groups/deliver.js";
import { declareGates } from "./groups/gates.js";
import { declareInspect } from "./groups/inspect.js";
import { declareUse } from "./groups/use.js";
import { declareWrite } from "./groups/write.js";

/** Runs a handler with the parsed arguments and flags of its command. */
export type Dispatch = (handler: Handler<never>, command: Command) => Promise<void>;

const FIRST_STEPS = `
Examples:
  kitbag                                     Where things stand, and what's next
  kitbag add obra/superpowers --host claude  Bring in skills, and deliver them
  kitbag match "debug a failing test"        Find the right one for a task
  kitbag add --help                          Any command's options and examples`;

const COMPLETION_SET_UP = `
In ~/.bashrc:                 eval "$(kitbag completion bash)"
In ~/.zshrc, after compinit:  eval "$(kitbag completion zsh)"
In fish's config.fish:        kitbag completion fish | source`;

function describeExamples(command: Command): string {
  const examples = examplesOf(nameOf(command));
  return [`\nExample${examples.length > 1 ? "s" : ""}:`, ...examples].join("\n  ");
}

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
    group: (name, summary) =>
      groupOf(parent.command(name).description(summary).usage("<command>").helpCommand(false), dispatch),
  };
}

/** Declares every command. A command's code is loaded only when it runs. */
export function createProgram(dispatch: Dispatch, runAir: RunAir): Command {
  const program = new Command("kitbag")
    .description("One kit of skills, hooks and MCP servers for every coding agent.")
    .usage("[command] [options]")
    .version(PACKAGE_VERSION, "-V, --version", "print kitbag's version")
    .helpOption("-h, --help", "show this help")
    .exitOverride()
    // A refusal is printed by main.ts, which makes what was typed printable.
    .configureOutput({ outputError: () => undefined })
    .configureHelp({ subcommandTerm: (command) => command.name(), minWidthToWrap: 20 })
    .addHelpText("afterAll", ({ command }) => (command.parent ? describeExamples(command) : FIRST_STEPS));

  const root = groupOf(program, dispatch);
  const { command } = root;
  program.commandsGroup("Use:");
  declareUse(command);
  program.commandsGroup("Bring in:");
  declareBringIn(command);
  program.commandsGroup("Deliver:");
  declareDeliver(command);
  declareHook(program);
  declareResolve(command);
  declareAir(program, runAir);
  program.commandsGroup("Write:");
  declareWrite(command);
  program.commandsGroup("Inspect:");
  declareInspect(command);
  program.commandsGroup("Gates:");
  declareGates(root);
  program.commandsGroup("Help:");
  command(
    "completion",
    "Print the script that completes commands in your shell",
    async () => (await import("./commands/completion.js")).completion,
  )
    .addArgument(new Argument("<shell>", "whose script to print").choices(["bash", "zsh", "fish"]))
    .addHelpText("after", COMPLETION_SET_UP);
  program.helpCommand("help [command]", "Show a command's options and examples");
  return program;
}
