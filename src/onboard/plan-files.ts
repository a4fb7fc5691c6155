// What is to be written in one skill's folder. Nothing that the user has edited there is replaced.
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { lstatIfExists, readBytes } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { realLocation } from "../base/paths.js";
import type { Limits } from "../config/settings.js";
import type { FileChange } from "../history/apply-recorded.js";
import { ORIGINAL_HOST } from "../hosts/tool-names-table.js";
import { resourceFile } from "../library/library-skill.js";
import { fileFor } from "../library/onboarded.js";
import { textsHash } from "../library/onboarded-notes.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { refuseOverLimit } from "../skill/limits.js";
import { ONBOARDING_FILE, type Onboarding, onboardingText, variantPath } from "../skill/onboarding.js";
import type { Subject } from "./subjects.js";

export interface HostTexts {
  hostId: string;
  complete: boolean;
  /** SKILL.md first, and then the references that differ. */
  texts: { path: string; original: string; text: string }[];
}

interface Wanted {
  content: Uint8Array;
  mode?: number;
  /** A file with this content holds nothing that would be lost. */
  original?: string;
}

const KEPT = variantPath(SKILL_FILE, ORIGINAL_HOST.id);
const OWNER_MAY_WRITE = 0o200;

/** Whether the host's texts are there, and are made from the original as it is now. */
export function hasCurrentTexts({ original, present }: Subject, hostId: string, needsModel: boolean): boolean {
  const entry = present?.onboarding?.hosts[hostId];
  if (!present || !entry || entry.from !== textsHash(original) || (needsModel && !entry.complete)) return false;
  const paths = [SKILL_FILE, ...present.resources.map(({ path }) => path)];
  return entry.paths.every((path) => paths.includes(fileFor(present.onboarding ?? { primary: "" }, path, hostId)));
}

function copiedFiles({ original }: Subject, markdown: string): Map<string, Wanted> {
  const modes = new Map(original.entry.files.map(({ path, stats }) => [path, (stats.mode & 0o777) | OWNER_MAY_WRITE]));
  const files = new Map<string, Wanted>();
  for (const { path } of original.resources)
    files.set(path, { content: readBytes(resourceFile(original, path)), mode: modes.get(path) });
  return files.set(KEPT, { content: Buffer.from(markdown) });
}

function refuseTakenNames({ original }: Subject, added: string[]): void {
  const taken = original.resources.find(({ path }) => added.includes(path))?.path;
  if (!taken) return;
  throw new UserError("VARIANT_NAME_TAKEN", `It has a ${taken} of its own, and onboarding needs that name`, {
    path: resourceFile(original, taken),
    hint: "Rename that file.",
  });
}

function edited(path: string, { original }: Subject): UserError {
  return new UserError("COPY_EDITED", "This file has an edit of yours, which a new text would replace", {
    path,
    hint: `Carry your edit into the original in ${original.entry.path}, copy that file over this one, and run again.`,
  });
}

/** Undefined where the file is to stay. `written` is its hash as the last run left it. */
function changeFor(subject: Subject, name: string, written?: string, wanted?: Wanted): FileChange | undefined {
  const path = join(subject.folder, name);
  const now = lstatIfExists(path) && readBytes(path);
  const [nowHash, wantedHash] = [now && sha256(now), wanted && sha256(wanted.content)];
  const isPlainCopy = wanted?.original !== undefined && nowHash === sha256(wanted.original);
  const isEdited = now && !isPlainCopy && (nowHash !== written || realLocation(path) !== path);
  if (nowHash === wantedHash || (isEdited && (!wanted || wantedHash === written))) return undefined;
  const isDeletedResource = !now && wanted?.original === undefined && name !== KEPT;
  if (isDeletedResource && wantedHash === written) return undefined;
  if (isEdited || realLocation(path) !== path) throw edited(path, subject);
  return { path, expected: now, content: wanted?.content, mode: wanted?.mode };
}

/** A bundle that outgrew a limit would be refused from then on. */
function refuseOverLimits({ present, folder }: Subject, changes: FileChange[], limits: Limits): void {
  const sizes = new Map(present?.resources.map(({ path, bytes }) => [join(folder, path), bytes]));
  for (const { path, content } of changes) {
    if (content && path !== join(folder, SKILL_FILE)) sizes.set(path, content.length);
    else sizes.delete(path);
  }
  const bundle = "The bundle with its new texts";
  refuseOverLimit(limits, "limits.bundleFiles", bundle, sizes.size);
  refuseOverLimit(
    limits,
    "limits.bundleBytes",
    bundle,
    [...sizes.values()].reduce((sum, size) => sum + size, 0),
  );
  for (const [path, size] of sizes) refuseOverLimit(limits, "limits.resourceBytes", path, size);
}

/** Without `host`, only the copied files are refreshed. Throws if the skill must be left as it is. */
export function planFiles(
  subject: Subject,
  markdown: string,
  host: HostTexts | undefined,
  limits: Limits,
): FileChange[] {
  const { original, present, folder, copies, adopts } = subject;
  const before = present?.onboarding;
  const record: Onboarding = structuredClone(before) ?? {
    primary: host?.hostId ?? "",
    original: ORIGINAL_HOST.id,
    hosts: {},
    files: {},
  };
  const filesOf = (hostId: string): string[] =>
    record.hosts[hostId]?.paths.map((path) => fileFor(record, path, hostId)) ?? [];
  const outdated = host ? filesOf(host.hostId) : [];
  if (host)
    record.hosts[host.hostId] = {
      from: textsHash(original),
      complete: host.complete,
      paths: host.texts.map(({ path }) => path),
    };
  const hostFiles = Object.keys(record.hosts).flatMap(filesOf);
  refuseTakenNames(subject, [KEPT, ONBOARDING_FILE, ...hostFiles]);

  const wanted = copies ? copiedFiles(subject, markdown) : new Map<string, Wanted>();
  for (const { path, original, text } of host?.texts ?? [])
    wanted.set(fileFor(record, path, host?.hostId ?? ""), { content: Buffer.from(text), original });
  if (copies) {
    const { source, entry, hash } = original;
    record.origin = { scope: source.scope, path: source.layer === "repository" ? entry.path : undefined, hash };
    outdated.push(...Object.keys(record.files).filter((path) => !hostFiles.includes(path)));
  } else if (adopts) record.origin = undefined;

  // The record may have been edited, so only what the folder really holds is ever deleted.
  const leaving = outdated.filter((name) => present?.resources.some(({ path }) => path === name));
  const changes = [...new Set([...leaving, ...wanted.keys()])].flatMap((name) => {
    const file = wanted.get(name);
    const change = changeFor(subject, name, record.files[name], file);
    if (file) record.files[name] = sha256(file.content);
    else delete record.files[name];
    return change ?? [];
  });
  if (!copies && !before) changes.push({ path: join(folder, KEPT), content: markdown });
  const recordFile = join(folder, ONBOARDING_FILE);
  if (!before || onboardingText(before) !== onboardingText(record))
    changes.push({ path: recordFile, expected: before && readBytes(recordFile), content: onboardingText(record) });
  refuseOverLimits(subject, changes, limits);
  // Last, so that the skill is never found without its other texts.
  const isMain = ({ path }: FileChange): number => Number(path === join(folder, SKILL_FILE));
  return changes.sort((a, b) => isMain(a) - isMain(b));
}
