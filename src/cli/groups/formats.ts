import { type Command, Option } from "commander";

/** For a command that can print SARIF. `outputFormat` reads these. */
export function withFormats(command: Command): Command {
  return command
    .option("--sarif", "print SARIF 2.1.0")
    .addOption(new Option("--format <format>", "what to print").choices(["text", "json", "sarif"]))
    .on("option:format", (format: string) => {
      if (format === "json") command.setOptionValue("json", true);
    });
}
