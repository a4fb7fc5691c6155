import { Option } from "commander";
import type { Group } from "../declare.js";
import { withFormats } from "./formats.js";

const EXAMPLE = `
An advisory finding can be waived in .kitbag/frontend-waivers.toml, and a blocking one only by the operator:

  schema_version = 1

  [[waivers]]
  rule_id = "craft/gradient-text"
  path = "src/brand/**"
  reason = "The wordmark is a gradient"`;

export function declareFrontendCheck({ command }: Group): void {
  const check = command(
    "check",
    "Find faults of accessibility and craft in the changed files",
    async () => (await import("../commands/frontend-check.js")).check,
  )
    .addOption(new Option("--all", "check every frontend file").conflicts("path"))
    .option("--path <path...>", "check these files and folders")
    .option("--base <ref>", "measure the change from here (default: the active workflow's base, else the trunk)")
    .option("--full", "list every finding, also the waived ones")
    .allowExcessArguments();
  withFormats(check).addHelpText("after", EXAMPLE);
}
