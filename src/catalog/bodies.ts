import { join } from "node:path";
import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { toDiagnostic, unlessBroken } from "../base/errors.js";
import { listFolder, lstatIfExists, statIfExists } from "../base/files.js";
import { isRecord, valueAt } from "../base/records.js";
import { readJsonFile } from "./json-file.js";
import { HOOK_FILE, NOUNS } from "./kinds.js";
import { bodyField, type Draft } from "./load-entries.js";
import type { Place, Places } from "./places.js";

/** The file that a body must hold. A reference's body is that file itself. */
const MAIN_FILES: Partial<Record<Draft["kind"], string>> = { skills: "SKILL.md", hooks: HOOK_FILE, references: "" };

/** Lays `over` on `under`: objects merge key by key, and any other value replaces. */
export function mergeConfig(under: unknown, over: unknown): unknown {
  if (!isRecord(under) || !isRecord(over)) return over === undefined ? under : over;
  const keys = new Set([...Object.keys(under), ...Object.keys(over)]);
  return Object.fromEntries([...keys].map((key) => [key, mergeConfig(valueAt(under, [key]), valueAt(over, [key]))]));
}

function fileAt(path: string): { path: string; isLink: boolean } | undefined {
  const own = lstatIfExists(path);
  const isLink = own?.isSymbolicLink() === true;
  return (isLink ? statIfExists(path) : own)?.isFile() ? { path, isLink } : undefined;
}

function mainFileIn(body: string, name: string): ReturnType<typeof fileAt> {
  const file = fileAt(join(body, name));
  if (file || name !== MAIN_FILES.skills) return file;
  // As everywhere else, a skill's file may be spelled in any case.
  const other = listFolder(body).find((entry) => /^skill\.md$/i.test(entry.name));
  return other && fileAt(join(body, other.name));
}

function missing(draft: Draft, name: string, place?: Place): Diagnostic {
  const subject = `The ${NOUNS[draft.kind]} ${draft.item.qualifiedId}`;
  const field = bodyField(draft);
  const target = name ? `the folder that holds its ${name}` : "its file";
  const message = place
    ? `${subject} has no body: there is no file ${join(place.path, name)}`
    : `${subject} has no body: it needs a "path"`;
  const hint = `${place ? "Create it, or set" : "Set"} "${field}" to ${target}, starting from the index's own folder.`;
  return errorDiagnostic("BODY_MISSING", message, { ...draft.at(field), hint });
}

/** Sets `body` on a skill, hook or reference whose body is there and may be read, and reports any other. */
export function findBody(draft: Draft, places: Places, diagnostics: Diagnostic[]): void {
  const { kind, item, place } = draft;
  const name = MAIN_FILES[kind];
  if (name === undefined || place === "left-out") return;
  const where = () => draft.at(bodyField(draft));
  const admits = (path: Place) => places.admits(path, `The ${NOUNS[kind]} ${item.qualifiedId}`, where);
  try {
    if (place && !admits(place)) return;
    const file = place && mainFileIn(place.path, name);
    if (!place || !file) diagnostics.push(missing(draft, name, place));
    else if (!file.isLink || admits({ ...place, path: file.path })) item.body = place.path;
  } catch (error) {
    diagnostics.push({ ...toDiagnostic(error), ...where() });
  }

  if (kind !== "hooks" || item.body === undefined) return;
  const hookFile = join(item.body, HOOK_FILE);
  const config = mergeConfig(unlessBroken(() => readJsonFile(hookFile))?.data["x-config"], item.entry["x-config"]);
  if (config !== undefined) item.entry["x-config"] = config;
}
