// What a run does about each skill, and what it says of it.

import { type Diagnostic, info, warning } from "../base/diagnostics.js";
import { portableRelative } from "../base/paths.js";
import { compareText, count, nameSome } from "../base/text.js";
import type { Limits } from "../config/settings.js";
import type { FileChange } from "../history/apply-recorded.js";
import { unifiedDiff } from "../prepare/changes.js";
import { SKILL_FILE } from "../skill/bundle.js";
import type { Target } from "./ask-model.js";
import { checkReadable } from "./check-texts.js";
import { type DraftDocument, textOf } from "./draft.js";
import { mentionsIn } from "./mentions.js";
import { type HostTexts, planFiles } from "./plan-files.js";
import type { Subject } from "./subjects.js";
import type { OnboardedSkill } from "./types.js";

export interface Job {
  subject: Subject;
  /** The original SKILL.md. */
  markdown: string;
  /** Empty where the host's texts are current, and only copied files may need refreshing. */
  documents: DraftDocument[];
}

export interface Run extends Target {
  limits: Limits;
  scratch: string;
}

function textsOf({ documents }: Job, { names }: Target): HostTexts["texts"] {
  return documents
    .map((document) => ({ path: document.path, original: document.original, text: textOf(document, names) }))
    .filter(({ path, original, text }) => path === SKILL_FILE || text !== original);
}

export function changesText(job: Job, target: Target): boolean {
  return textsOf(job, target).some(({ original, text }) => text !== original);
}

export function changesOf(job: Job, run: Run, modelRan: boolean): FileChange[] {
  const { subject, markdown, documents } = job;
  const texts = textsOf(job, run);
  const complete = modelRan || documents.every(({ remainder }) => remainder.length === 0);
  if (texts[0]) checkReadable(run.scratch, subject.original.id, texts[0].text, run.limits);
  return planFiles(subject, markdown, texts[0] && { hostId: run.host.id, complete, texts }, run.limits);
}

export function describeJob(job: Job, target: Target, changes: FileChange[]): OnboardedSkill {
  const {
    subject: { original, present, folder },
    documents,
  } = job;
  const total = (key: "mapped" | "byModel"): number => documents.reduce((sum, document) => sum + document[key], 0);
  const plain = (text: string): string => text.replace(/\r\n?/g, "\n");
  return {
    id: original.id,
    path: folder,
    action: present?.onboarding ? "updated" : present ? "rewritten" : "copied",
    files: changes.map(({ path }) => portableRelative(folder, path)).sort(compareText),
    mappedLines: total("mapped"),
    modelLines: total("byModel"),
    left: documents.flatMap(({ path, remainder }) =>
      remainder.map(({ index, names }) => ({ file: path, line: index + 1, names })),
    ),
    diff: textsOf(job, target)
      .filter(({ original, text }) => text !== original)
      .map(({ path, ...texts }) => unifiedDiff(`${original.id}/${path}`, plain(texts.original), plain(texts.text)))
      .join(""),
  };
}

/** Where Claude Code's names stay. Without a `hint`, the prose that is left goes unmentioned. */
export function leftNotes({ subject: { original }, documents }: Job, hint: string | undefined): Diagnostic[] {
  const { id, header, entry } = original;
  const notes: Diagnostic[] = [];
  const keeps = (places: string[]): string => `${id} keeps Claude Code's names on ${count(places.length, "line")}`;

  const left = documents.flatMap(({ path, remainder }) => remainder.map(({ index }) => `${path}:${index + 1}`));
  if (hint && left.length > 0) notes.push(warning("ONBOARD_LEFT", `${keeps(left)}: ${nameSome(left)}`, { hint }));

  const code = documents.flatMap(({ path, inCode }) => inCode.map((index) => `${path}:${index + 1}`));
  if (code.length > 0)
    notes.push(info("ONBOARD_CODE_LEFT", `${keeps(code)} of code, which is never rewritten: ${nameSome(code)}`));

  const names = new Set(mentionsIn(header.description, { speaksOfTools: false }).flatMap(({ names }) => names));
  if (names.size > 0) {
    const message = `The description of ${id} keeps ${nameSome([...names])}, since all hosts share it`;
    const details = { path: entry.file, hint: "Reword it there so that it names no tool." };
    notes.push(info("ONBOARD_DESCRIPTION_LEFT", message, details));
  }
  return notes;
}
