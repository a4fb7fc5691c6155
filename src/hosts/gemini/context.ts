import { join } from "node:path";
import { valueAt } from "../../base/records.js";
import { type ContextRules, filesIn } from "../context-rules.js";
import { configFolder, ownPath } from "./paths.js";

const SETTINGS = ownPath("settings.json");
const READING_TOOLS = ["Read", "Write", "Edit", "LS"];

export const context: ContextRules = ({ places, directories, read }) => {
  const chosen = [join(directories[0], SETTINGS.project), SETTINGS.user(places)]
    .map((file) => valueAt(read(file), ["context", "fileName"]))
    .find(Boolean);
  // The setting adds to its own name, and it reads every one that it finds.
  const names = [chosen, "GEMINI.md"].flat().filter((name) => typeof name === "string");
  return {
    atStart: filesIn([configFolder(places), ...directories], names),
    onTouch: (directory, tool) => (READING_TOOLS.includes(tool) ? filesIn([directory], names) : []),
    rereads: () => false,
    follows: () => true,
  };
};
