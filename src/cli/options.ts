import { type Command, InvalidArgumentError, Option } from "commander";

export function collect(value: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...value
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\d{1,15}$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  };
}

export const BUILT_IN_ONLY = ["--built-in-only", "only the skills that ship with kitbag"] as const;
export const GATING_HOST = ["--host <host>", "check against this host (default: the one that runs this)"] as const;
export const CONFIG = ["--config <file>", "use this catalog (default: AIR_CONFIG, else the repository's)"] as const;

export const TARGET = ["--target <folder>", "treat this folder as the project's root"] as const;
export const LENIENT = ["--lenient", "only warn of a dangling id or a missing body"] as const;

/** The flags that choose from a catalog, each with what it chooses. */
export const SELECTABLE = { skill: "skills", "mcp-server": "MCP servers", hook: "hooks", plugin: "plugins" };

export const gitProtocol = (): Option =>
  new Option("--git-protocol <protocol>", "how to fetch github:// sources")
    .choices(["ssh", "https"])
    .argParser((value) => {
      if (value === "ssh" || value === "https") return value;
      throw new InvalidArgumentError("Give ssh or https.");
    });

/** For a command whose arguments are hosts, since people type the flag that other commands have. */
export const hostAsFlag = (): Option => new Option("--host <host>").argParser(collect).hideHelp();

/** `0.9`, `90` and `90%` are the same share. */
export function share(value: string): number {
  const [, digits, sign] = /^(\d*\.?\d+)(%?)$/.exec(value) ?? [];
  const number = Number(digits);
  if (number <= 100) return sign || number > 1 ? number / 100 : number;
  throw new InvalidArgumentError("Give a share, such as 0.9 or 90%.");
}

/** For a command that can print SARIF. `outputFormat` reads these. */
export function withFormats(command: Command): Command {
  return command
    .option("--sarif", "print SARIF 2.1.0")
    .addOption(new Option("--format <format>", "what to print").choices(["text", "json", "sarif"]))
    .on("option:format", (format: string) => {
      if (format === "json") command.setOptionValue("json", true);
    });
}
