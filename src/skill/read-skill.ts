import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { decodeText, isExecutable } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { isRecord } from "../base/records.js";
import { compareText, count, slugify } from "../base/text.js";
import type { Limits } from "../config/settings.js";
import { contentHash } from "./content-hash.js";
import type { SkillEntry } from "./discover.js";
import { manifestFromFlatFile } from "./flat-skill.js";
import { type MarkdownDocument, parseDocument } from "./front-matter.js";
import { isSkillId } from "./ids.js";
import { refuseOverLimit } from "./limits.js";
import type { Manifest, Resource, ResourceKind } from "./manifest.js";
import { HIDING_KEY, manifestFromMarkdown } from "./markdown-skill.js";
import type { Skill } from "./skill.js";

const LONG_INSTRUCTIONS_BYTES = 32 * 1024;
export const LONGEST_HOST_NAME = 64;

const KIND_BY_FOLDER = new Map<string, ResourceKind>([
  ["scripts/", "script"],
  ["references/", "reference"],
  ["assets/", "asset"],
]);

// A cheap first look at a file that may be no skill at all, so that its faults are nobody's concern.
function seemsToBeSkill(form: SkillEntry["form"], text: string): boolean {
  const signs = form === "flat" ? [/^\W?schema_version\b/m, /^\W?instructions\b/m] : [/^\s*---\s/, /^name:/m];
  return signs.every((sign) => sign.test(text));
}

export interface SkillFile {
  manifest: Manifest;
  text: string;
  /** Absent for a flat manifest. */
  document?: MarkdownDocument;
  diagnostics: Diagnostic[];
}

export interface SkillReading {
  /** Absent when the skill was refused, or when the file turned out to be no skill. */
  skill?: Skill;
  diagnostics: Diagnostic[];
}

function idOf(entry: SkillEntry, { data }: MarkdownDocument): string {
  if (!entry.namesItself || typeof data.name !== "string") return entry.name;
  return /^[a-z0-9][\w.-]*$/i.test(data.name) ? data.name : slugify(data.name) || entry.name;
}

function parseSkillFile(entry: SkillEntry, bytes: Buffer): SkillFile | undefined {
  if (entry.mustDeclareItself && !seemsToBeSkill(entry.form, bytes.toString())) return undefined;
  const text = decodeText(bytes, entry.file);
  if (entry.form === "flat") return { manifest: manifestFromFlatFile(text, entry.file), text, diagnostics: [] };
  const document = parseDocument(text);
  if (entry.mustDeclareItself && !(document.data.name && document.data.description)) return undefined;
  return { ...manifestFromMarkdown(idOf(entry, document), document), text, document };
}

/** Reads the manifest as it is on disk now. Throws if it is refused; undefined if the file is no skill. */
export function readSkillFile(entry: SkillEntry, limits: Limits): SkillFile | undefined {
  const stats = statSync(entry.file);
  if (!stats.isFile()) throw new UserError("NOT_A_FILE", "Not a regular file", { hint: "Replace it with one." });
  if (entry.mustDeclareItself && stats.size > limits["limits.skillFileBytes"]) return undefined;
  refuseOverLimit(limits, "limits.skillFileBytes", "The file", stats.size);

  const file = parseSkillFile(entry, readFileSync(entry.file));
  if (!file) return undefined;
  const { id, description, instructions, contextBudgetBytes } = file.manifest;
  if (!isSkillId(id)) {
    throw new UserError("ID_INVALID", `${JSON.stringify(id)} cannot be an id`, {
      hint: "Rename it: an id has no slash, backtick or control character, and does not start with a dot, hyphen or @.",
    });
  }
  const instructionBytes = Buffer.byteLength(instructions);
  refuseOverLimit(limits, "limits.descriptionCharacters", "The description", [...description].length);
  refuseOverLimit(limits, "limits.instructionBytes", "The body", instructionBytes);
  if (contextBudgetBytes !== undefined && instructionBytes > contextBudgetBytes) {
    const message = `The body has ${count(instructionBytes, "byte")}, over its own budget of ${contextBudgetBytes}`;
    throw new UserError("OVER_OWN_BUDGET", message, { hint: "Shorten it, or raise its context-budget-bytes." });
  }
  if (instructionBytes > LONG_INSTRUCTIONS_BYTES) {
    const message = `Loading ${id} costs ${count(instructionBytes, "byte")} of context`;
    file.diagnostics.push(warning("INSTRUCTIONS_LONG", message, { hint: "Move the detail into references/." }));
  }
  return file;
}

function readResources({ file, files }: SkillEntry, limits: Limits): Resource[] {
  refuseOverLimit(limits, "limits.bundleFiles", "The bundle", files.length);
  for (const { path, stats } of files) refuseOverLimit(limits, "limits.resourceBytes", path, stats.size);
  const totalBytes = files.reduce((sum, { stats }) => sum + stats.size, 0);
  refuseOverLimit(limits, "limits.bundleBytes", "The bundle", totalBytes);
  return files
    .map(({ path, stats }) => ({
      kind: KIND_BY_FOLDER.get(path.slice(0, path.indexOf("/") + 1)) ?? "other",
      path,
      bytes: stats.size,
      hash: sha256(readFileSync(join(dirname(file), path))),
      executable: isExecutable(stats),
    }))
    .sort((a, b) => compareText(a.path, b.path));
}

export function fitsHostNameLimit(name: string): boolean {
  return [...name].length <= LONGEST_HOST_NAME;
}

/** Codex drops a skill with no description, a long name or odd `metadata`; hosts hide only by the top-level key. */
function isPortable({ manifest, document }: SkillFile): boolean {
  if (!document?.wellFormed) return false;
  const { name, description, metadata, [HIDING_KEY]: hiding } = document.data;
  return (
    typeof name === "string" &&
    name.trim() !== "" &&
    fitsHostNameLimit(name) &&
    typeof description === "string" &&
    description.trim() !== "" &&
    (metadata == null || isRecord(metadata)) &&
    (manifest.implicitActivation || hiding === "true")
  );
}

/** Never throws for a bad skill, so that one cannot cost another. */
export function readSkill(entry: SkillEntry, limits: Limits): SkillReading {
  try {
    const file = readSkillFile(entry, limits);
    if (!file) return { diagnostics: [] };
    const { instructions, ...header } = file.manifest;
    const resources = readResources(entry, limits);
    const { name, hooks } = file.document?.data ?? {};
    const skill: Skill = {
      header,
      hash: contentHash(file.manifest, resources),
      instructionBytes: Buffer.byteLength(instructions),
      resources,
      fileHash: sha256(file.text),
      declaredName: typeof name === "string" ? name.trim() : undefined,
      portable: isPortable(file),
      hooks: hooks == null ? undefined : JSON.stringify(hooks),
    };
    return { skill, diagnostics: file.diagnostics.map((diagnostic) => ({ ...diagnostic, path: entry.file })) };
  } catch (error) {
    const diagnostic = toDiagnostic(error, entry.file);
    return { diagnostics: [{ ...diagnostic, message: `Skill ${entry.name} was refused. ${diagnostic.message}` }] };
  }
}

/** The manifest of a skill that was read before, as it is on disk now. */
export function rereadSkillFile(entry: SkillEntry, limits: Limits): SkillFile {
  const file = readSkillFile(entry, limits);
  if (file) return file;
  throw new UserError("SKILL_CHANGED", "The file is no longer a skill", { path: entry.file, hint: "Try again." });
}
