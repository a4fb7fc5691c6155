import { shellWord } from "../base/text.js";
import { FOLDER_VARIABLE, PROJECT_VARIABLE } from "../portable/artifact.js";
import type { Template } from "../portable/template.js";

const PLACEHOLDER = new RegExp(`\\$\\{(${FOLDER_VARIABLE}|${PROJECT_VARIABLE})\\}`);

/** Why text cannot be used outside Claude Code's plugin system, if it names something that only that fills in. */
export function unfilledReason(text: string): string | undefined {
  if (/\$\{user_config\.|\$\{?CLAUDE_PLUGIN_OPTION_\w+\b(?!:?-)/.test(text)) return "it needs the plugin's user config";
  return /\$\{?CLAUDE_PLUGIN_DATA\b(?!:?-)/.test(text) ? "it needs CLAUDE_PLUGIN_DATA" : undefined;
}

/** In a hook that has `args`, no shell reads the words, so only the two folders are filled in. */
export function parsePlaceholders(text: string): Template {
  return text
    .split(PLACEHOLDER)
    .map((piece, index) => (index % 2 === 1 ? { name: piece } : piece))
    .filter((piece) => piece !== "");
}

export function asShellWord(template: Template): string {
  return template.map((piece) => (typeof piece === "string" ? shellWord(piece) : `"\${${piece.name}}"`)).join("");
}
