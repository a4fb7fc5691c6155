import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { decodeText } from "../base/files.js";
import { readFileSync, statSync } from "../base/read.js";
import { count, slugify } from "../base/text.js";
import type { Limits } from "../config/settings.js";
import type { SkillEntry } from "./entry.js";
import { manifestFromFlatFile } from "./flat-skill.js";
import { type MarkdownDocument, parseDocument } from "./front-matter.js";
import { isSkillId } from "./ids.js";
import { refuseOverLimit } from "./limits.js";
import type { Manifest } from "./manifest.js";
import { manifestFromMarkdown } from "./markdown-skill.js";
import { renameManifest } from "./renaming.js";

const LONG_INSTRUCTIONS_BYTES = 32 * 1024;

export interface SkillFile {
  manifest: Manifest;
  text: string;
  bytes: Uint8Array;
  /** Absent for a flat manifest. */
  document?: MarkdownDocument;
  /** The id that the file itself has, if the manifest has an alias in its place. */
  aliasOf?: string;
  diagnostics: Diagnostic[];
}

// A cheap first look at a file that may be no skill at all, so that its faults are nobody's concern.
function seemsToBeSkill(form: SkillEntry["form"], text: string): boolean {
  const signs = form === "flat" ? [/^\W?schema_version\b/m, /^\W?instructions\b/m] : [/^\s*---\s/, /^name:/m];
  return signs.every((sign) => sign.test(text));
}

function idOf(entry: SkillEntry, { data }: MarkdownDocument): string {
  if (!entry.namesItself || typeof data.name !== "string") return entry.name;
  return /^[a-z0-9][\w.-]*$/i.test(data.name) ? data.name : slugify(data.name) || entry.name;
}

function parseSkillFile(entry: SkillEntry, bytes: Buffer): SkillFile | undefined {
  if (entry.mustDeclareItself && !seemsToBeSkill(entry.form, bytes.toString())) return undefined;
  const text = decodeText(bytes, entry.file);
  if (entry.form === "flat") return { manifest: manifestFromFlatFile(text, entry.file), text, bytes, diagnostics: [] };
  const document = parseDocument(text);
  if (entry.mustDeclareItself && !(document.data.name && document.data.description)) return undefined;
  return { ...manifestFromMarkdown(idOf(entry, document), document, entry.listedDescription), text, bytes, document };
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
      hint: "Rename it: an id has no slash, backtick or control character, and neither starts with . - or @ nor ends like @2.",
    });
  }
  // These folders can become part of its qualified id, which a stub puts in a command.
  if (/[`\p{Cc}\p{Zl}\p{Zp}]/u.test(entry.relativePath)) {
    throw new UserError("ID_INVALID", "Its path holds a backtick or a control character", {
      hint: "Rename that part.",
    });
  }
  const instructionBytes = Buffer.byteLength(instructions);
  if (description.length > limits["limits.descriptionCharacters"])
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
  if (!entry.renaming) return file;
  const manifest = renameManifest(entry.renaming, file.manifest);
  return { ...file, manifest, aliasOf: manifest.id === id ? undefined : id };
}
