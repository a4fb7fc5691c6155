import { join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { overLimit, toDiagnostic } from "../base/errors.js";
import { listFolder, MOST_BYTES, readTextIfExists } from "../base/files.js";
import { lstatSync } from "../base/read.js";
import { count } from "../base/text.js";
import type { ArtifactKind } from "./catalog.js";
import { type JsonFile, readJsonFile } from "./json-file.js";
import { refuseMore } from "./limits.js";

/** In the order in which AIR tries them against a file's name. */
const KINDS_BY_PRIORITY = ["references", "plugins", "skills", "roots", "hooks", "mcp"] as const;
const SKIPPED_FOLDERS = new Set(["node_modules", "dist", "build", "coverage", "target", "vendor"]);
const SCAN_DEPTH = 3;
const LONGEST_PATTERN = 1024;

function lastSegment(text: string): string {
  return (text.split(/[/\\]/).at(-1) ?? "").toLowerCase();
}

/** The kind of index that a file is: by its `$schema` if it has one, else by its name. */
export function indexKindOf(path: string, schema?: unknown): ArtifactKind | undefined {
  if (typeof schema === "string") {
    const name = lastSegment(schema.replace(/[?#].*/s, ""));
    return KINDS_BY_PRIORITY.find((kind) => name === `${kind}.schema.json`);
  }
  const name = lastSegment(path);
  return name.endsWith(".schema.json")
    ? undefined
    : KINDS_BY_PRIORITY.find((kind) => name.split(/[._-]/).includes(kind));
}

async function ignoredBy(gitignore: string): Promise<(path: string) => boolean> {
  // Like git, which does not follow a linked .gitignore either.
  if (!lstatSync(gitignore, { throwIfNoEntry: false })?.isFile()) return () => false;
  const { default: ignore } = await import("ignore");
  const text = readTextIfExists(gitignore, MOST_BYTES.handWritten) ?? "";
  // Each line becomes a regular expression, and a huge one does not compile.
  const line = text.split("\n").findIndex(({ length }) => length > LONGEST_PATTERN) + 1;
  if (line > 0)
    throw overLimit(`The line has more than ${count(LONGEST_PATTERN, "character")}`, { path: gitignore, line });
  const rules = ignore().add(text);
  return (path) => rules.ignores(path);
}

/** The indexes in a folder and three levels below it, in AIR's order. No link is followed. */
export async function scanFolder(
  folder: string,
  diagnostics: Diagnostic[],
): Promise<{ kind: ArtifactKind; file: JsonFile }[]> {
  const isIgnored = await ignoredBy(join(folder, ".gitignore"));

  function attempt<T>(path: string, matters: boolean, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      const { message, hint, line } = toDiagnostic(error);
      if (matters)
        diagnostics.push(warning("INDEX_SKIPPED", `Left out of the catalog. ${message}`, { path, line, hint }));
      return undefined;
    }
  }

  let scanned = 0;
  function jsonFilesIn(prefix: string, depth: number): string[] {
    const entries = attempt(join(folder, prefix), true, () => listFolder(join(folder, prefix))) ?? [];
    scanned += entries.length;
    refuseMore(scanned, "scanned file", () => ({ path: folder, hint: "Keep the indexes in a folder of their own." }));
    return entries.flatMap((entry) => {
      const path = prefix + entry.name;
      if (entry.name.startsWith(".")) return [];
      if (!entry.isDirectory()) return entry.isFile() && path.endsWith(".json") && !isIgnored(path) ? [path] : [];
      const isSkipped = depth === SCAN_DEPTH || SKIPPED_FOLDERS.has(entry.name) || isIgnored(`${path}/`);
      return isSkipped ? [] : jsonFilesIn(`${path}/`, depth + 1);
    });
  }

  const found = jsonFilesIn("", 0).flatMap((name) => {
    const path = join(folder, name);
    const isNamedLikeIndex = indexKindOf(path) !== undefined;
    // Most other JSON files are no index, and searching one costs far less than parsing it.
    const mayBeIndex = () => isNamedLikeIndex || /\.schema\.json/i.test(readTextIfExists(path) ?? "");
    const file = attempt(path, isNamedLikeIndex, () => (mayBeIndex() ? readJsonFile(path) : undefined));
    const kind = file && indexKindOf(path, file.data.$schema);
    return file && kind ? [{ name, kind, file }] : [];
  });
  // AIR sorts by the machine's locale. A fixed one gives its usual order on every machine.
  return found.sort((a, b) => a.name.localeCompare(b.name, "en"));
}
