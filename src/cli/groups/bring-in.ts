import { Option } from "commander";
import type { Declare } from "../declare.js";
import { CONFIG, collect, gitProtocol, withFormats } from "../options.js";

const editPackage = () => import("../commands/edit-package.js");
const project = () => import("../commands/project.js");
const noPrepare = ["--no-prepare", "leave the hosts' files as they are"] as const;

export function declareBringIn(command: Declare): void {
  command(
    "init",
    "Write kitbag.json, and lead the installed hosts to your skills",
    async () => (await project()).init,
    "let hosts run kitbag's match, load and read without asking",
  )
    .option("--host <host>", "use this host (repeatable)", collect)
    .option(...noPrepare);
  command(
    "add <source>",
    "Add a git repository of skills or plugins",
    async () => (await import("../commands/add.js")).add,
    "accept what it brings, and the allow rules",
  )
    .option("--host <host>", "deliver to this host (repeatable)", collect)
    .option("--skill <id>", "take only this skill, and no hooks or servers (repeatable)", collect)
    .option("--alias <id=new>", "give one of its skills another id (repeatable)", collect)
    .option("--all", "list all its skills natively, whatever the budget")
    .option("--name <name>", "the package's name (default: the repository's)")
    .option("--ref <ref>", "a branch, tag or commit")
    .option("-g, --global", "add it for yourself, in every project")
    .option(...noPrepare);
  command("packages", "List the packages", async () => (await import("../commands/packages.js")).packages)
    .option("-g, --global", "only global ones")
    .option("--outdated", "ask their servers which have moved on")
    .addOption(
      new Option("--prune", "delete the stored commits that no project pins").conflicts(["outdated", "global"]),
    )
    .option("--dry-run", "with --prune: only show them")
    .option(...CONFIG)
    .addOption(gitProtocol());
  command(
    "update [name]",
    "Fast-forward packages",
    async () => (await import("../commands/update.js")).update,
    "accept the changes",
  )
    .option("-g, --global", "only global packages")
    .option("--diff", "show the changes line by line")
    .option("--dry-run", "only show what would change")
    .option("--allow-rewrite", "offer the named package although its history was rewritten")
    .option(...CONFIG)
    .addOption(gitProtocol())
    .option(...noPrepare);
  command(
    "alias <skill> <id>",
    "Give a package's skill, as @package/id, another id",
    async () => (await editPackage()).alias,
  )
    .option("-g, --global", "the global package of that name")
    .option(...noPrepare);
  command("remove <name>", "Remove a package and its copies", async () => (await editPackage()).remove)
    .option("-g, --global", "the global package of that name")
    .option("--force", "delete a global package even if you changed its clone")
    .option(...noPrepare);
  command(
    "stow [id...]",
    "Take your own skills out of the hosts' listings",
    async () => (await import("../commands/stow.js")).stow,
    "accept the preview",
  )
    .option("--all", "every skill but the pinned ones (the default without ids)")
    .option("--keep <id>", "leave this skill where it is (repeatable)", collect)
    .option("--undo", "put stowed skills back")
    .option("--dry-run", "show what would move, and what each host would save");
  command(
    "trust",
    "Review and accept what the repository asks for",
    async () => (await project()).trust,
    "accept it all",
  ).option("--revoke", "take your trust back");
  const audit = command(
    "audit [path]",
    "Look over a folder, skill or package for signs of harm",
    async () => (await import("../commands/audit.js")).audit,
  )
    .usage("[options] [path | id | package]")
    .option(...CONFIG);
  withFormats(audit).addOption(
    new Option("--fail-on <severity>", "exit 1 on a finding this severe")
      .choices(["high", "medium", "low", "none"])
      .default("high"),
  );
}
