// frontend-waivers.toml, in zirv's schema but with the path required.
import { dirname, isAbsolute, join, posix, sep } from "node:path";
import { lstatIfExists, MOST_BYTES, refuseLinkOutside } from "../../base/files.js";
import { didYouMean } from "../../base/nearest.js";
import { portableRelative, realLocation, staysBelow } from "../../base/paths.js";
import { oneLine, shorten } from "../../base/text.js";
import type { Place } from "../../evidence/folders.js";
import { type Field, openTomlFile, readEntries, type TomlFile } from "../../verify/toml-file.js";
import type { AppliedWaiver } from "../check/types.js";
import { RULES } from "../rules.js";

const NAME = "frontend-waivers.toml";
const MOST = { waivers: 1000, reasonCharacters: 512 };

/** Stands for a rule's id in a waiver of a file that cannot be read or parsed. */
export const UNCHECKED = "scan/unchecked";

export interface Waiver {
  rule: string;
  /** With forward slashes, and none at the end. Unless absolute, it starts from the root, which itself is "". */
  target: { path: string; isFolder: boolean; isAbsolute: boolean };
  value?: string;
  origin: AppliedWaiver;
}

interface Entry {
  rule_id: string;
  path: string;
  value?: string;
  reason: string;
}

const isText = (value: unknown): value is string => typeof value === "string" && oneLine(value) !== "";

const FIELDS: Record<keyof Entry, Field> = {
  rule_id: { isValid: isText, expected: "a rule's id", example: '"craft/gradient-text"', required: true },
  path: { isValid: isText, expected: "one file, or a folder and /**", example: '"src/legacy/**"', required: true },
  value: { isValid: isText, expected: "a part of the finding's evidence", example: '"Inter"' },
  reason: {
    isValid: (value) => isText(value) && [...oneLine(value)].length <= MOST.reasonCharacters,
    expected: `1 to ${MOST.reasonCharacters} characters of text`,
    example: '"The brand book asks for it"',
    required: true,
  },
};

/** The one that hints name. */
export function operatorWaiversFile({ folders }: Place): string {
  return join(dirname(folders.settingsFile), NAME);
}

function readRule(file: TomlFile, typed: string, index: number): string {
  const ids = [...RULES.map(({ id }) => id), UNCHECKED];
  const id = typed.trim().toLowerCase();
  if (ids.includes(id)) return id;
  const shown = shorten(id, 60);
  const hint = didYouMean(shown, ids) ?? "Copy the id from the output of `kitbag frontend check`.";
  return file.refuse(["waivers", index, "rule_id"], `There is no rule "${shown}"`, hint);
}

/** `folder` is where a repository's paths start. The operator's have none, and may be absolute. */
function readTarget(place: Place, file: TomlFile, typed: string, index: number, folder?: string): Waiver["target"] {
  const refuse = (message: string, hint: string): never => file.refuse(["waivers", index, "path"], message, hint);
  const written = typed.trim().replaceAll("\\", "/");
  const isFolder = /(^|\/)\*\*$/.test(written);
  const path = isFolder ? written.slice(0, -2) : written;
  if (path.includes("*"))
    refuse("path may have no wildcard but a closing /**", 'Name one file, or a folder as in path = "src/legacy/**".');
  if (!isFolder && /(^|\/)\.?$/.test(path))
    refuse("path names a folder", `To waive all in it: path = "${shorten(posix.join(path, "**"), 80)}"`);
  const fromHome = path.startsWith("~/") && join(place.folders.home, path.slice(2));
  if (folder === undefined && (fromHome || isAbsolute(path)) && !path.includes("\0")) {
    const real = realLocation(join(fromHome || path, "."));
    return { path: real.replaceAll(sep, "/"), isFolder, isAbsolute: true };
  }
  if (fromHome || !staysBelow(path))
    refuse("path must stay within the project", 'Start from the project\'s root, as in path = "src/App.tsx".');
  const root = place.project.repositoryRoot;
  return { path: portableRelative(root, join(folder ?? root, path)), isFolder, isAbsolute: false };
}

function readFile(place: Place, path: string, source: AppliedWaiver["source"], folder?: string): Waiver[] {
  const file = openTomlFile(path, { code: "WAIVERS_INVALID", mostBytes: MOST_BYTES.handWritten });
  if (Object.keys(file.data).length === 0) return [];
  const list = {
    noun: "waiver",
    fields: FIELDS,
    most: MOST.waivers,
    ifTooMany: "Join some with a path that ends in /**.",
  };
  return readEntries<Entry>(file, list).map((entry, index) => ({
    rule: readRule(file, entry.rule_id, index),
    target: readTarget(place, file, entry.path, index, folder),
    value: entry.value && oneLine(entry.value),
    origin: { source, file: path, line: file.lineOf(["waivers", index]), reason: oneLine(entry.reason) },
  }));
}

/** The operator's first. Every file that exists is read, and one that is damaged throws. */
export function readWaivers(place: Place): Waiver[] {
  const { root, repositoryRoot } = place.project;
  const operators = new Set([operatorWaiversFile(place), join(place.folders.home, ".zirv", NAME)]);
  const waivers = [...operators].filter(lstatIfExists).flatMap((path) => readFile(place, path, "operator"));
  for (const folder of new Set([root, repositoryRoot])) {
    for (const path of [".kitbag", ".zirv"].map((name) => join(folder, name, NAME))) {
      // In the home folder, the operator's file would be read again as the project's.
      if (operators.has(path) || !lstatIfExists(path)) continue;
      refuseLinkOutside(repositoryRoot, path);
      waivers.push(...readFile(place, path, "repository", folder));
    }
  }
  return waivers;
}
