import { basename } from "node:path";
import { splitWords } from "../authoring/shell-words.js";

const LONGEST_COMMAND = 8192;
const VARIABLE = /^~(?=\/)|\$(\w+)|\$\{(\w+)(?::-[^}$]*)?\}/g;
const INTERPRETER = /^(node|bun|deno|tsx|python[\d.]*|ruby|perl|(ba|z|da)?sh)$/;
const SCRIPT = /\.([cm]?[jt]s|py|rb|pl|sh|bash|zsh)$/;
/** With any of these, only a shell can tell what runs, or the author has allowed for its absence. */
const NOT_PLAIN = /\$\(|`|\|\||\n|^[({!#]/;
const SHELL_WORDS = new Set(
  ". : [ [[ alias break case cd command echo eval exit export false for function if kill local printf pwd read return set source test time trap true type ulimit umask unset until wait while".split(
    " ",
  ),
);

/** The words of the first command in shell text, with nothing expanded. None where it takes a shell to tell. */
export function firstCommand(text: string): string[] {
  const all = text.length > LONGEST_COMMAND || NOT_PLAIN.test(text.trim()) ? [] : (splitWords(text) ?? []);
  const start = all.findIndex((word) => word !== "exec" && !/^(?!PATH=)\w+=/.test(word));
  const words = start === -1 ? [] : all.slice(start);
  const end = words.findIndex((word) => /[;&|<>()]/.test(word));
  const first = end === -1 ? words : words.slice(0, end);
  return SHELL_WORDS.has(first[0] ?? "") || first[0]?.startsWith("PATH=") ? [] : first;
}

/** The script that an interpreter is given as its first argument. */
export function scriptOf([program = "", argument = ""]: string[]): string | undefined {
  return INTERPRETER.test(basename(program)) && SCRIPT.test(argument) && !/^-|^\w+:/.test(argument)
    ? argument
    : undefined;
}

/** Fills in `~` and the variables that `folderOf` knows. Undefined if another variable or a pattern is left. */
export function expandFolders(word: string, folderOf: (variable: string) => string | undefined): string | undefined {
  const nameIn = (bare?: string, braced?: string): string => bare ?? braced ?? "HOME";
  const isKnown = [...word.matchAll(VARIABLE)].every(
    ([, bare, braced]) => folderOf(nameIn(bare, braced)) !== undefined,
  );
  if (!isKnown || word.includes("\0") || /[$*?{]|^~/.test(word.replace(VARIABLE, "/"))) return undefined;
  return word.replace(VARIABLE, (_, bare, braced) => folderOf(nameIn(bare, braced)) ?? "");
}
