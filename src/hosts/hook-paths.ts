import { posix } from "node:path";
import { FOLDER_VARIABLE, type Hook, type HookHandler } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import type { Template } from "../portable/template.js";

/** One stretch of a shell word: quoted, escaped, a variable in braces, or bare. */
const PIECE = /'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\$\{[^}]*\}|[^\s'"\\;&|()<>]/gs;
const WORD = new RegExp(`(?:${PIECE.source})+`, "gs");
/** From here on, quotes no longer pair up from left to right. */
const NESTED_QUOTING = /\$\(|`/;
const FOLDER = /\$(?:\{CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\}|CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\b)/;
/** Text that ends with a program which takes a pattern, and with its options. */
const BEFORE_PATTERN = /(?:^|[\s;&|(!])(?:[ef]?grep|rg)(?:\s+-\S+)*(?<!\s-\w*f|\s--file)\s+$/;
/** Text that ends with a comparison, or with the `in` of a `case`. */
const BEFORE_COMPARED = /(?:\s(?:[=!]?=|=~)|\bcase\s+\S+\s+in|;;)\s+$/;

/** AIR's rule for an argument: it has a slash, is relative, and names something that the hook brings. */
function isOwnPath(text: string, files: WantedFiles): boolean {
  if (!text.includes("/") || /^[-/~]/.test(text)) return false;
  const path = posix.normalize(text).replace(/\/$/, "");
  return files.has(path) || [...files.keys()].some((file) => file.startsWith(`${path}/`));
}

function isPattern(before: string): boolean {
  return BEFORE_PATTERN.test(before) || BEFORE_COMPARED.test(before);
}

export function anchorArguments({ command, args }: HookHandler, { files, fromPlugin }: Hook): Template[] {
  const texts = args.map((pieces) => (pieces.every((piece) => typeof piece === "string") ? pieces.join("") : ""));
  return args.map((argument, index) => {
    const text = texts[index] ?? "";
    const before = [command, ...texts.slice(0, index), ""].join(" ");
    const isOwn = !fromPlugin && isOwnPath(text, files) && !isPattern(before);
    return isOwn ? [{ name: FOLDER_VARIABLE }, `/${text.replace(/^\.\//, "")}`] : argument;
  });
}

/** Plugins often leave these variables unquoted, which works only while their folder's path has no space. */
function quoteFolders(word: string, isScript: boolean): string {
  return word.replace(new RegExp(`${FOLDER.source}|${PIECE.source}`, "gs"), (piece) => {
    if (piece.startsWith("$") && FOLDER.exec(piece)?.[0] === piece) return `"${piece}"`;
    // Claude Code fills this form in before any shell sees it, so it works within single quotes too.
    const braced = `\${${FOLDER_VARIABLE}}`;
    return piece.startsWith("'") && !isScript ? piece.replaceAll(braced, () => `'"${braced}"'`) : piece;
  });
}

/** Makes shell text find the hook's own files from any working directory. */
export function anchorCommand({ command }: HookHandler, { files, fromPlugin }: Hook): string {
  let isPlain = true;
  return command.trim().replace(WORD, (word, offset: number, whole: string) => {
    const before = whole.slice(0, offset);
    isPlain &&= !before.includes("<<") && !(word.includes('"') && NESTED_QUOTING.test(word));
    const text = word.replace(PIECE, (piece) => (/^['"]/.test(piece) ? piece.slice(1, -1) : piece.replace(/^\\/, "")));
    const isOwn = (offset === 0 && text.startsWith("./")) || (isPlain && isOwnPath(text, files) && !isPattern(before));
    if (isOwn && !fromPlugin) return `"$${FOLDER_VARIABLE}"/${word.replace(/^\.\//, "")}`;
    return isPlain ? quoteFolders(word, /\s-\w*c\s+$/.test(before)) : word;
  });
}
