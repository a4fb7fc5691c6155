import { Option } from "commander";
import type { Group } from "../declare.js";
import { GATING_HOST } from "../options.js";

const commands = () => import("../commands/workflow.js");

const KINDS = `
The kinds are feature, bugfix, refactor, spike and review, and any in
.kitbag/workflows.toml. Without one, it is inferred from the task.`;

export function declareWorkflow({ command }: Group): void {
  command("start <words...>", "Classify a task, and start its workflow", async () => (await commands()).start)
    .usage('[kind] "<task>"')
    .option("--base <ref>", "measure the change from here (default: where the branch left its trunk)")
    .addOption(new Option("--risk <level>", "at least this risk").choices(["low", "medium", "high", "critical"]))
    .addOption(
      new Option("--complexity <level>", "in place of the inferred one").choices([
        "trivial",
        "bounded",
        "substantial",
        "architectural",
      ]),
    )
    .option("--frontend", "treat it as frontend work")
    .option("--no-frontend", "not frontend work, whatever the task says, until a frontend file changes")
    .option("--built-in-only", "only the skills and kinds that ship with kitbag, also after resume")
    .option("--dry-run", "show the classification and the steps, and start nothing")
    .addHelpText("after", KINDS);
  command("status [id]", "Show the steps, the gates and the next command", async () => (await commands()).status);
  command(
    "context [id]",
    "Print the current step's skills and gate for a model",
    async () => (await commands()).context,
  ).option(...GATING_HOST);
  command("approve [id]", "Approve the document that awaits it", async () => (await commands()).approve).addOption(
    new Option("--document <name>", "only this one, so that a repeat does nothing").choices(["intent", "spec", "plan"]),
  );
  command("advance [id]", "Go to the next step, if the gates are open", async () => (await commands()).advance).option(
    "--from <step>",
    "only from this step, so that a repeat does nothing",
  );
  command("resume [id]", "Bring back a parked or closed workflow", async () => (await commands()).resume);
  command("list", "List this worktree's workflows", async () => (await commands()).list);
  command("close [id]", "End a workflow unfinished", async () => (await commands()).close);
  command(
    "stats [id]",
    "Show the time, failures and tokens of each phase",
    async () => (await import("../commands/stats.js")).stats,
  )
    .option("--all", "add up every workflow of this worktree")
    .option("--clear", "delete this worktree's stats");
}
