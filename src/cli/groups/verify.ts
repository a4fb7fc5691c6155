import { Option } from "commander";
import type { Group } from "../declare.js";
import { collect } from "../options.js";

const CHECKS = `
The checks come from package.json, Cargo.toml, go.mod and pyproject.toml, or
from .kitbag/verify.toml:

  schema_version = 1

  [[checks]]
  id = "test"
  kind = "unit"
  command = "make test"`;

export function declareVerify({ command }: Group): void {
  const fresh = new Option("--fresh", "run nothing; succeed only if the checks have passed on the present tree");
  command(
    "verify",
    "Run the project's checks, and keep the result as evidence",
    async () => (await import("../commands/verify.js")).verify,
    "confirm the commands, if policy asks about them",
  )
    .addOption(new Option("--changed", "only the checks that the changed files call for").conflicts("check"))
    .option("--check <id>", "only this check, which is no evidence (repeatable)", collect)
    .addOption(fresh.conflicts(["changed", "check", "dryRun"]))
    .option("--dry-run", "show what would run")
    .addHelpText("after", CHECKS);
}
