import type { Declare } from "../declare.js";
import { CONFIG, GATING_HOST, wholeNumber } from "../options.js";

const inspect = () => import("../commands/inspect.js");

export function declareInspect(command: Declare): void {
  command("capabilities", "Show what skills may require here", async () => (await inspect()).capabilities)
    .option("--probe", "start or contact the configured MCP servers")
    .option("--timeout <seconds>", "how long each has to answer (default: 10)", wholeNumber(1))
    .option(...GATING_HOST)
    .option(...CONFIG);
  command("journal", "Show which skills were loaded", async () => (await import("../commands/journal.js")).journal)
    .option("--by-skill", "each skill of the library, and whether it was used")
    .option("--limit <count>", "only the newest", wholeNumber(1));
}
