import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { isExecutable } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { readFileSync } from "../base/read.js";
import { isRecord } from "../base/records.js";
import { compareText } from "../base/text.js";
import type { Limits } from "../config/settings.js";
import { contentHash } from "./content-hash.js";
import { fileOfResource, type SkillEntry } from "./entry.js";
import { readExamples } from "./examples.js";
import { parseDocument } from "./front-matter.js";
import { refuseOverLimit } from "./limits.js";
import type { Resource, ResourceKind } from "./manifest.js";
import { HIDING_KEY } from "./markdown-skill.js";
import { readEjectionMark, readGeneratedMark } from "./marks.js";
import { ONBOARDING_FILE, readOnboarding } from "./onboarding.js";
import type { Skill } from "./skill.js";
import { readSkillFile, type SkillFile } from "./skill-file.js";

export const LONGEST_HOST_NAME = 64;

/** Shell that a host runs on loading a skill. One of the two groups holds the command. */
export const INLINE_COMMAND = /(?<!\S)!`([^`]+)`|```!(.*?)(?:```|$)/gs;

const KIND_BY_FOLDER = new Map<string, ResourceKind>([
  ["scripts/", "script"],
  ["references/", "reference"],
  ["assets/", "asset"],
]);

interface SkillReading {
  /** Absent when the skill was refused, or when the file turned out to be no skill. */
  skill?: Skill;
  instructions?: string;
  examples?: string;
  diagnostics: Diagnostic[];
}

function readResources(entry: SkillEntry, limits: Limits): Resource[] {
  const { files } = entry;
  refuseOverLimit(limits, "limits.bundleFiles", "The bundle", files.length);
  for (const { path, stats } of files) refuseOverLimit(limits, "limits.resourceBytes", path, stats.size);
  const totalBytes = files.reduce((sum, { stats }) => sum + stats.size, 0);
  refuseOverLimit(limits, "limits.bundleBytes", "The bundle", totalBytes);
  return files
    .map(({ path, stats }) => ({
      kind: KIND_BY_FOLDER.get(path.slice(0, path.indexOf("/") + 1)) ?? "other",
      path,
      bytes: stats.size,
      hash: sha256(readFileSync(fileOfResource(entry, path))),
      executable: isExecutable(stats),
    }))
    .sort((a, b) => compareText(a.path, b.path));
}

export function fitsHostNameLimit(name: string): boolean {
  return [...name].length <= LONGEST_HOST_NAME;
}

/** YAML that hosts read as a number, a boolean or null, unless it is quoted. */
const MAY_BE_NO_TEXT = /^([-+.\d]\S*|true|false|null|~)$/i;

/** Hosts drop a skill with no description, a long name or odd `metadata`, and hide only by the top-level boolean. */
function isPortable({ manifest, document, text }: SkillFile): boolean {
  if (!document?.wellFormed) return false;
  const typesMatter =
    !manifest.implicitActivation ||
    [document.data.name, document.data.description].some((value) => MAY_BE_NO_TEXT.test(String(value)));
  const {
    name,
    description,
    metadata,
    [HIDING_KEY]: hiding,
  } = typesMatter ? parseDocument(text, "typed").data : document.data;
  return (
    typeof name === "string" &&
    name.trim() !== "" &&
    fitsHostNameLimit(name) &&
    typeof description === "string" &&
    description.trim() !== "" &&
    (metadata == null || isRecord(metadata)) &&
    (manifest.implicitActivation || hiding === true)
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
      fileHash: sha256(file.bytes),
      aliasOf: file.aliasOf,
      ejection: readEjectionMark(header.marks),
      onboarding: resources.some(({ path }) => path === ONBOARDING_FILE)
        ? readOnboarding(fileOfResource(entry, ONBOARDING_FILE))
        : undefined,
      generated: readGeneratedMark(header.marks),
      declaredName: file.aliasOf ? header.id : typeof name === "string" ? name.trim() : undefined,
      portable: !file.aliasOf && isPortable(file),
      hooks: hooks == null ? undefined : JSON.stringify(hooks),
      inlineCommands: (instructions.includes("!") && instructions.match(INLINE_COMMAND)) || [],
    };
    const { examples, diagnostics } = readExamples(entry);
    return {
      skill,
      instructions,
      examples,
      diagnostics: [...file.diagnostics.map((diagnostic) => ({ ...diagnostic, path: entry.file })), ...diagnostics],
    };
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
