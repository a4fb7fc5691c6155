import { closeSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";

const NAMES = ["CLAUDE.md", "AGENTS.md"];
const MOST_BYTES = 256 * 1024;
const MOST_BLANK_BYTES = 8;
export const MOST_IMPORTS = 32;

const CODE = /```[\s\S]*?```|`[^`\n]*`/g;
// Only Markdown: an import of any file would let a repository put `.env` in front of the model.
const IMPORT = /(?<!\S)@(\S+\.md)(?![\w/-])/gi;

export interface InstructionFile {
  path: string;
  real: string;
  text: string;
  /** Whether the file goes on past what was read. */
  isPartial: boolean;
}

/** Changes with every edit. Undefined where there is no regular file with something in it. */
export function instructionStamp(path: string): string | undefined {
  const stats = unlessBroken(() => statIfExists(path));
  return stats?.isFile() && stats.size > 0 ? `${stats.size}:${stats.ctimeMs}:${stats.ino}` : undefined;
}

/** An editor leaves a line break in an emptied file. Only a file that small is opened to see. */
function isBlank(path: string): boolean {
  return unlessBroken(() => statSync(path).size <= MOST_BLANK_BYTES && readInstructionFile(path).text === "") === true;
}

export function instructionFileIn(directory: string): string | undefined {
  const [first, second] = NAMES.map((name) => join(directory, name)).filter(instructionStamp);
  return first && second && isBlank(first) ? second : first;
}

/** Those that `instructionFileIn` passes over, as a FIFO or a device may never end. */
export function unreadableFilesIn(directory: string): string[] {
  const paths = NAMES.map((name) => join(directory, name));
  return paths.filter((path) => unlessBroken(() => statIfExists(path))?.isFile() === false);
}

function decode(bytes: Buffer): string {
  // As Windows PowerShell's `>` writes it.
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  return bytes
    .toString(isUtf16 ? "utf16le" : "utf8")
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .trimEnd();
}

export function readInstructionFile(path: string): InstructionFile {
  const real = realpathSync.native(path);
  const bytes = Buffer.allocUnsafe(MOST_BYTES + 1);
  const descriptor = openSync(real, "r");
  try {
    const length = readSync(descriptor, bytes);
    return {
      path,
      real,
      text: decode(bytes.subarray(0, Math.min(length, MOST_BYTES))),
      isPartial: length > MOST_BYTES,
    };
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined for one that is missing, empty or unreadable. */
export function tryInstructionFile(path: string): InstructionFile | undefined {
  return instructionStamp(path) ? unlessBroken(() => readInstructionFile(path)) : undefined;
}

function importsOf({ real, text }: InstructionFile, home: string): string[] {
  const written = new Set([...text.replace(CODE, "").matchAll(IMPORT)].map(([, path = ""]) => path));
  return [...written].map((path) => (path.startsWith("~/") ? join(home, path.slice(2)) : resolve(dirname(real), path)));
}

/** The file, then what it imports by `@path`, each once. `open` gives nothing for a file that is not to be read. */
export function withImports(
  path: string,
  home: string,
  open: (path: string) => InstructionFile | undefined,
  onTooMany?: () => void,
): InstructionFile[] {
  const files: InstructionFile[] = [];
  const paths = new Set([path]);
  let isCut = false;
  for (const next of paths) {
    isCut ||= files.length > MOST_IMPORTS;
    const file = files.length <= MOST_IMPORTS ? open(next) : undefined;
    if (!file || files.some(({ real }) => real === file.real)) continue;
    files.push(file);
    const imports = importsOf(file, home);
    isCut ||= imports.length > MOST_IMPORTS;
    for (const imported of imports.slice(0, MOST_IMPORTS).filter(instructionStamp)) paths.add(imported);
  }
  if (isCut) onTooMany?.();
  return files;
}

/** A file that holds only imports says nothing itself. */
export function saysSomething({ text }: InstructionFile): boolean {
  return text.replace(IMPORT, "").trim() !== "";
}
