import type { Declare } from "../declare.js";
import { BUILT_IN_ONLY } from "../options.js";

const write = () => import("../commands/write.js");

export function declareWrite(command: Declare): void {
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
    .option(...BUILT_IN_ONLY);
}
