import type { Command } from "commander";
import type { AirAnswer } from "../../air/answer.js";
import { UserError } from "../../base/errors.js";
import type { Invocation } from "../command.js";
import type { Declare } from "../declare.js";
import { CONFIG, gitProtocol, LENIENT, SELECTABLE, TARGET } from "../options.js";

export type AirHandler<Flags = object> = (invocation: Invocation<Flags>) => Promise<AirAnswer>;
export type RunAir = (handler: AirHandler<never>, command: Command) => Promise<void>;

/** The release of AIR whose interface this is. */
const AIR_VERSION = "0.13.0";

const EQUIVALENTS: Record<string, string> = {
  start: "Run `kitbag air prepare <adapter>`, then start the agent yourself.",
  clean: "Use `kitbag clean`.",
  list: "Use `kitbag list` for skills, or `kitbag resolve` for every kind.",
  validate: "Use `kitbag validate`.",
  init: "Use `kitbag init` for a project, and `kitbag new` for a catalog's artifacts.",
  upgrade: "Upgrade kitbag with the package manager that installed it.",
  export: "`kitbag export` writes one skill as a portable bundle; kitbag writes no marketplace.",
};

const NOTHING_TO_INSTALL =
  "Nothing to install: kitbag has the adapters, the GitHub provider and secrets built in, and loads no other extension.";

const noScope = ["--no-scope", "short ids in place of @scope/id"] as const;

export function declareResolve(command: Declare): void {
  command("resolve", "Print the resolved catalog as JSON", async () => (await import("../commands/resolve.js")).resolve)
    .option(...noScope)
    .option(...CONFIG)
    .addOption(gitProtocol())
    .option(...LENIENT)
    .option(...TARGET);
}

export function declareAir(program: Command, run: RunAir): void {
  const air = program
    .command("air")
    .description("Stand in for the AIR CLI in scripts")
    .usage("<command>")
    .version(AIR_VERSION, "-V, --version", "the release of AIR that this stands in for")
    .option(...LENIENT)
    .option("--trust", "trust the repository's own catalog for this run only")
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, "Error:")) });

  function command(usage: string, summary: string, name: "resolve" | "prepare" | "update"): Command {
    return air
      .command(usage)
      .description(summary)
      .option("--config <file>", "the catalog (default: AIR_CONFIG, else your own, else the repository's)")
      .addOption(gitProtocol())
      .addHelpText("after", "\nIt also takes --lenient and --trust: see `kitbag air --help`.")
      .action(async function () {
        await run((await import("../commands/air.js"))[name], this);
      });
  }

  command("resolve", "Print the resolved catalog as JSON", "resolve")
    .option(...noScope)
    .option("--json", "changes nothing");

  const prepare = command("prepare <adapter>", "Deliver the catalog's selection to one host", "prepare")
    .option("--root <name>", "the root whose defaults to deliver (default: the one that fits the target)")
    .option("--target <folder>", "the folder to prepare (default: the working directory)");
  for (const [flag, noun] of Object.entries(SELECTABLE)) {
    prepare.option(`--${flag} <id...>`, `add these ${noun}`);
    prepare.option(`--without-${flag} <id...>`, `leave out these ${noun}`);
  }
  prepare
    .option("--without-defaults", "start from nothing")
    .option("--no-subagent-merge", "leave out the defaults of subagent roots")
    .option("--skip-validation", "succeed although a variable is unset")
    .option("--secrets-file <file>", "write the values in this JSON file into the host's files")
    .option("--force", "replace delivered files that were edited, after a backup")
    .option("--no-discover", "changes nothing");

  command("update", "Move the catalog's github:// sources to their newest commits", "update").option(
    "--no-auto-heal",
    "changes nothing",
  );

  const unlisted = (name: string): Command =>
    air.command(`${name} [anything...]`, { hidden: true }).helpOption(false).allowUnknownOption();

  // Scripts run it before `prepare`, and would stop at a failure.
  unlisted("install").action(async function () {
    await run(async () => ({ stdout: `${NOTHING_TO_INSTALL}\n`, diagnostics: [] }), this);
  });
  for (const [name, hint] of Object.entries(EQUIVALENTS)) {
    unlisted(name).action(() => {
      throw new UserError("AIR_COMMAND_UNSUPPORTED", `kitbag does not stand in for \`air ${name}\``, { hint });
    });
  }
}
