import type { Handler } from "../command.js";
import type { Declare } from "../declare.js";
import { BUILT_IN_ONLY, CONFIG, GATING_HOST, wholeNumber } from "../options.js";

const use = () => import("../commands/use.js");
const listing = () => import("../commands/list.js");
const context = () => import("../commands/context.js");
const standingIndex = () => import("../commands/standing-index.js");

/** The commands that allow rules cover. */
function reading(name: "match" | "load" | "read"): () => Promise<Handler<never>> {
  return async () => async (invocation) => {
    const { workspace } = invocation;
    if (workspace.trust || workspace.config !== undefined)
      (await import("../../prepare/unasked-flags.js")).refuseUnaskedTrust(workspace);
    return (await use())[name](invocation);
  };
}

export function declareUse(command: Declare): void {
  command("list", "List every skill", async () => (await listing()).list)
    .option("--full", "add instructions and resources")
    .option(...CONFIG)
    .option(...BUILT_IN_ONLY);
  command("show <id>", "Inspect a skill, without gates or journal", async () => (await listing()).show)
    .option(...CONFIG)
    .option(...BUILT_IN_ONLY);
  command("match <task...>", "Rank the skills for a task", reading("match"))
    .option("--phase <phase>", "favour skills of this phase")
    .option("--limit <count>", "the most to show (default: 5)", wholeNumber(1))
    .option(...CONFIG)
    .option(...BUILT_IN_ONLY);
  command("load <id>", "Print a skill's instructions for a model", reading("load"))
    .option(...GATING_HOST)
    .option(...CONFIG)
    .option(...BUILT_IN_ONLY);
  command("read <id> <path>", "Print one of a skill's resources", reading("read"))
    .option("--offset <byte>", "continue from here", wholeNumber(0))
    .option("--host <host>", "give this host's text of an onboarded skill")
    .option(...CONFIG)
    .option(...BUILT_IN_ONLY);
  command("index", "Print the standing index of skills for a model", async () => (await standingIndex()).index)
    .option("--host <host>", "leave out what this host lists by itself")
    .option(...CONFIG)
    .option(...BUILT_IN_ONLY);
  command(
    "context [path...]",
    "Print the instruction files that apply here",
    async () => (await context()).context,
  ).option("--host <host>", "leave out what this host reads by itself");
}
