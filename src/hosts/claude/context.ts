import { basename, dirname, join } from "node:path";
import { ancestors, isInside } from "../../base/paths.js";
import { valueAt } from "../../base/records.js";
import { type ContextRules, filesIn, isFile } from "../context-rules.js";
import type { HostPlaces } from "../places.js";
import { configFolder } from "./paths.js";

const OWN_NAMES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const READING_TOOLS = ["Read", "Write", "Edit", "Bash"];
/** A built-in plugin reads AGENTS.md. Its options count only in the user's settings. */
const PLUGIN_IDS = ["cc-plugin-agents-md@builtin", "agents-md@builtin"];

export function userFile(places: HostPlaces): string {
  return join(configFolder(places), "CLAUDE.md");
}

export const context: ContextRules = ({ places, directories: [cwd], read }) => {
  const settings = read(join(configFolder(places), "settings.json"));
  const mode = PLUGIN_IDS.map((id) => valueAt(settings, ["pluginConfigs", id, "options", "instructionFiles"])).find(
    Boolean,
  );
  // It does not stop at the repository's root, and any file of its own on the way turns AGENTS.md off.
  const upward = ancestors(cwd);
  const hasOwn = (directories: string[]): boolean =>
    filesIn(directories, OWN_NAMES).some((file) => file !== userFile(places) && isFile(file));
  const namesAfter = (directories: string[]): string[] =>
    mode === "claude-md-and-agents-md" || (mode !== "claude-md" && !hasOwn(directories))
      ? [...OWN_NAMES, "AGENTS.md"]
      : OWN_NAMES;

  return {
    atStart: [userFile(places), ...filesIn(upward, namesAfter(upward))],
    onTouch(directory, tool) {
      if (tool === "Read") return filesIn([directory], namesAfter([directory, ...upward]));
      return READING_TOOLS.includes(tool) ? filesIn([directory], OWN_NAMES) : [];
    },
    rereads: (file) => basename(file) === "CLAUDE.md" && file !== userFile(places) && !upward.includes(dirname(file)),
    // A project's import from outside the working directory needs an approval that a headless run never asks for.
    follows: (file, imported) => file === userFile(places) || isInside(cwd, imported),
  };
};
