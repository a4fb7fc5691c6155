import { join, resolve } from "node:path";
import { stringsAt } from "../../base/records.js";
import { type ContextRules, filesIn, firstInEach, isFile } from "../context-rules.js";
import { readsClaudeFiles } from "./claude-files.js";
import { configFolder } from "./paths.js";

export const context: ContextRules = ({ places, directories, read }) => {
  const { env, home } = places;
  const readsClaude = readsClaudeFiles(env, "PROMPT");
  const names = ["AGENTS.md", ...(readsClaude ? ["CLAUDE.md"] : []), "CONTEXT.md"];
  const userFiles = [
    join(configFolder(places), "AGENTS.md"),
    ...(readsClaude ? [join(home, ".claude/CLAUDE.md")] : []),
  ];
  // At the start, the first name that any directory has is the only one that it reads in all of them.
  const name = names.find((one) => filesIn(directories, [one]).some(isFile));
  const added = filesIn([configFolder(places), ...directories], ["opencode.json", "opencode.jsonc"])
    .flatMap((file) => stringsAt(read(file), ["instructions"]))
    .map((path) => (path.startsWith("~/") ? join(home, path.slice(2)) : path));
  const atStart = [
    ...userFiles.filter(isFile).slice(0, 1),
    ...(name ? [name, ...added] : added).flatMap((path) => directories.map((directory) => resolve(directory, path))),
  ];
  return {
    atStart,
    onTouch: (directory, tool) => (tool === "Read" ? firstInEach([directory], names) : []),
    rereads: (file) => atStart.includes(file),
    follows: () => false,
  };
};
