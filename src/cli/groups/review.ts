import { Option } from "commander";
import type { Group } from "../declare.js";
import { collect, wholeNumber } from "../options.js";

const commands = () => import("../commands/review.js");

const DISPOSITIONS = `
Dispositions:
  fixed      the tree has been changed to mend it
  dismissed  it is no defect; needs --reason
  residual   it is a defect, and is left; needs --reason
  open       takes an earlier answer back`;

export function declareReview(workflow: Group): void {
  const { command } = workflow.group("review", "Have the change reviewed, and answer the findings");
  command("package [id]", "Print what a reviewer is given", async () => (await commands()).showPackage);
  command("run [id]", "Have a fresh, read-only agent review the change", async () => (await commands()).run)
    .option("--host <host>", "claude, codex or pi (default: agent.host, else the first of your hosts)")
    .option("--timeout <seconds>", "how long the reviewer may take (default: 600)", wholeNumber(1));
  command("list [id]", "Show the rounds, the findings and the gate", async () => (await commands()).list);
  command("add [id]", "File a finding", async () => (await commands()).add)
    .addOption(
      new Option("--severity <level>", "by its consequence")
        .choices(["note", "minor", "major", "critical"])
        .makeOptionMandatory(),
    )
    .requiredOption("--summary <text>", "what goes wrong, and when")
    .option("--path <file>", "where it is")
    .option("--line <n>", "its line in that file", wholeNumber(1));
  command("dispose <finding...>", "Say what became of findings", async () => (await commands()).dispose)
    .addOption(
      new Option("--as <disposition>", "see below")
        .choices(["fixed", "dismissed", "residual", "open"])
        .makeOptionMandatory(),
    )
    .option("--reason <text>", "why; the next reviewer sees it")
    .addHelpText("after", DISPOSITIONS);
  command(
    "record [id]",
    "Count a review that was made elsewhere, as self-reported",
    async () => (await commands()).record,
  )
    .requiredOption("--model <name>", "the model that reviewed the present tree")
    .option("--finding <id>", "one that it found, filed with add (repeatable)", collect);
}
