import type { Command } from "commander";
import type { Declare } from "../declare.js";
import { CONFIG, GATING_HOST, hostAsFlag, TARGET, wholeNumber } from "../options.js";

const inspect = () => import("../commands/inspect.js");

function withCapabilityOptions(command: Command): void {
  command
    .option("--probe", "start or contact the configured MCP servers")
    .option("--timeout <seconds>", "how long each has to answer (default: 10)", wholeNumber(1))
    .option(...GATING_HOST)
    .option(...CONFIG);
}

export function declareFrontendCapabilities(command: Declare): void {
  const summary = "Show the same as capabilities, and where the frontend skills come from";
  withCapabilityOptions(command("capabilities", summary, async () => (await inspect()).ofFrontend));
}

export function declareInspect(command: Declare): void {
  command(
    "status",
    "Show the state and the next step, as a bare `kitbag` does",
    async () => (await import("../commands/status.js")).status,
  ).option(...CONFIG);
  command(
    "doctor [host...]",
    "Find what is wrong here, and say how to fix it",
    async () => (await import("../commands/doctor.js")).doctor,
  )
    .option("--strict", "exit 1 for a warning too")
    .option("--timeout <seconds>", "how long a host has to print its version (default: 20)", wholeNumber(1))
    .option(...TARGET)
    .addOption(hostAsFlag())
    .option(...CONFIG);
  command(
    "probe <host>",
    "Show what a host's model really gets",
    async () => (await import("../commands/probe.js")).probe,
  )
    .option("--prompt <text>", "what you would type")
    .option("--timeout <seconds>", "how long the host has (default: 120)", wholeNumber(1))
    .option(...CONFIG);
  withCapabilityOptions(
    command("capabilities", "Show what skills may require here", async () => (await inspect()).capabilities),
  );
  command("journal", "Show which skills were loaded", async () => (await import("../commands/journal.js")).journal)
    .option("--by-skill", "each skill of the library, and whether it was used")
    .option("--limit <count>", "only the newest", wholeNumber(1));
  command(
    "report",
    "Write a web page of the library, its cost and its use",
    async () => (await import("../commands/report.js")).report,
  )
    .option("--open", "open it in your browser")
    .option("--out <file>", "write it to this file (default: one in kitbag's state folder)")
    .option(...CONFIG);
}
