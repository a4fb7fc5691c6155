import type { Declare } from "../declare.js";
import { BUILT_IN_ONLY, CONFIG, collect, share, wholeNumber } from "../options.js";

const write = () => import("../commands/write.js");
const history = () => import("../commands/history.js");
const customise = () => import("../commands/customise.js");

export function declareWrite(command: Declare): void {
  command("new <id...>", "Start a skill, reference, hook, mcp, plugin or root", async () => (await write()).create)
    .usage("[options] [kind] <id>")
    .option("--description <text>", "what it is for, or when to use the skill")
    .option("--root <id>", "make it a default of this root, or of all with '*'", collect)
    .option(...CONFIG)
    .option("-g, --global", "among your own instead of the project's")
    .option("--dir <folder>", "put its body in this folder")
    .option("--reference <id>", "skill, hook: give it this reference", collect)
    .option("--command <line>", "hook, mcp: what to run (default: a new script)")
    .option("--url <url>", "mcp: its address; root: its git remote")
    .option("--event <name>", "hook: when it runs (default: pre_tool_call)")
    .option("--matcher <pattern>", "hook: the tools that it runs for")
    .option("--subdirectory <folder>", "root: its folder in the repository")
    .option("--skill <id>", "plugin: a skill to include", collect)
    .option("--mcp-server <id>", "plugin: an MCP server to include", collect)
    .option("--hook <id>", "plugin: a hook to include", collect)
    .option("--plugin <id>", "plugin: a plugin to include", collect);
  command(
    "learn [words...]",
    "Write a skill from a procedure that repeated in a conversation",
    async () => (await import("../commands/learn.js")).learn,
    "save it without asking",
  )
    .usage("[options] [project|global] [hint]")
    .option("--host <host>", "ask this host, and read its latest conversation")
    .option("--transcript <file>", "read this conversation instead")
    .option("--draft <id>", "take up what an earlier run showed, without asking a model")
    .option("--as <id>", "save it as a new skill with this id, whatever it resembles")
    .option("--patch", "print an edit as a patch, and save nothing")
    .option("--dry-run", "show it, and save nothing")
    .option("--timeout <seconds>", "how long the model has for each reply (default: 600)", wholeNumber(1));
  command("validate [path]", "Check skills and catalogs for faults", async () => (await write()).validate)
    .option("--strict", "also apply the Agent Skills spec, the strict limits and AIR's schemas")
    .option(...CONFIG);
  command(
    "eval <file>",
    "Score matching against a file of tasks",
    async () => (await import("../commands/eval.js")).evalTasks,
  )
    .option("--min-hit <share>", "fail if Hit@1 is lower", share)
    .option("--min-mrr <share>", "fail if MRR@10 is lower", share)
    .option("--min-recall <share>", "fail if Recall@10 is lower", share)
    .option("--max-false <share>", "fail if more of the negatives match", share)
    .option(...BUILT_IN_ONLY)
    .option(...CONFIG);
  command("export <id>", "Write a skill as a portable bundle", async () => (await write()).exportBundle)
    .requiredOption("--dir <folder>", "write it to <folder>/<id>")
    .option("--host <host>", "write the text that it was onboarded with for this host")
    .option(...BUILT_IN_ONLY)
    .option(...CONFIG);
  command(
    "onboard [id...]",
    "Rewrite skills for another host's tools",
    async () => (await import("../commands/onboard.js")).onboard,
    "save without asking",
  )
    .requiredOption("--host <host>", "the host to rewrite them for")
    .option("--mapped-only", "map the known names, and ask no model")
    .option("--timeout <seconds>", "for each model call (default: 600)", wholeNumber(1))
    .option("--dry-run", "show the mapped part and what needs a model, and change nothing");
  command("history", "List the runs of learn and onboard", async () => (await history()).history)
    .option("--all", "also those of other projects")
    .option("--limit <count>", "only the newest", wholeNumber(1));
  command("undo [run]", "Take back the last run of learn or onboard", async () => (await history()).undo)
    .option("--dry-run", "show the diff, and change nothing")
    .option("--set-aside", "save copies of files that were edited since, and undo the run")
    .option("--skip", "keep the run, so that the next undo takes the one before it");
  command(
    "script <skill> <name> [args...]",
    "Run one of a skill's Markdown scripts",
    async () => (await import("../commands/script.js")).script,
    "confirm the steps that policy asks about",
  )
    .usage("[options] <skill> <name> [--] [args]")
    .option("--host <host>", "run its agents on this host (default: the configured or installed one)")
    .option("--dry-run", "check it and show its steps, but run nothing")
    .option("--resume", "redo only what failed or never ran")
    .option("--timeout <seconds>", "for each command and agent (default: the step's own, else 600)", wholeNumber(1))
    .option("--concurrency <count>", "how many agents run at once (default: 4)", wholeNumber(1))
    .option(...CONFIG);
  command("eject <id>", "Copy a built-in skill to your own folder, to edit it", async () => (await customise()).eject);
  command(
    "disable <id...>",
    "Turn skills off, or all built-ins with '@builtin/*'",
    async () => (await customise()).disable,
  );
  command("enable <id...>", "Turn disabled skills on again", async () => (await customise()).enable);
}
