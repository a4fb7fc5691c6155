import { shellWord } from "../base/text.js";
import { FOLDER_VARIABLE } from "../portable/artifact.js";
import type { Template } from "../portable/template.js";

export const PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR";

const PLACEHOLDER = new RegExp(`\\$\\{(${FOLDER_VARIABLE}|${PROJECT_VARIABLE})\\}`);
const SHELL_TOKEN = new RegExp(`\\$\\{${FOLDER_VARIABLE}\\}|\\$${FOLDER_VARIABLE}\\b|\\$\\(|\\\\[^']|[\\s\\S]`, "g");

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

/**
 * Puts the plugin's folder in double quotes wherever it is not. Authors seldom do, since Claude Code keeps plugins in a
 * plain path and pastes that into the text. A project's path may hold spaces and quotes.
 */
export function quoteFolder(command: string): string {
  const open: string[] = [];
  return command.replace(SHELL_TOKEN, (token) => {
    const within = open.at(-1);
    if (token.includes(FOLDER_VARIABLE)) {
      if (within === "'") return token.endsWith("}") ? `'"${token}"'` : token;
      return within === '"' ? token : `"${token}"`;
    }
    if (token === within) open.pop();
    else if (within !== "'" && token === "$(") open.push(")");
    else if (within !== "'" && within !== '"' && /^["'(]$/.test(token)) open.push(token === "(" ? ")" : token);
    return token;
  });
}
