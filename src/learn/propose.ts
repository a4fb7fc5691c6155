import { basename, join } from "node:path";
import { namesakeWarnings } from "../authoring/accept-new.js";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError, unlessBroken } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { unifiedDiff } from "../prepare/changes.js";
import { rereadSkillFile } from "../skill/read-skill.js";
import type { SkillFile } from "../skill/skill-file.js";
import { askToMerge } from "./ask.js";
import { auditProposal, refuseInvalid } from "./check.js";
import type { Inquiry } from "./conversation.js";
import { type Draft, draftId } from "./draft.js";
import { type Duplicate, findDuplicates, holdReason } from "./duplicate.js";
import { editedFiles, isEditedByHand, newFiles, withNewMark } from "./files.js";
import type { Job } from "./job.js";
import { revisedText } from "./skill-text.js";
import type { LearnDuplicate, LearnProposal } from "./types.js";

/** A model must write the whole of a merged body again. */
const MOST_BYTES_MERGED = 32 * 1024;

interface Proposed {
  /** With the merge, if one was needed. */
  draft: Draft;
  proposal: LearnProposal;
}

function describe(job: Job, { skill, foundBy }: Duplicate): LearnDuplicate {
  const { id, qualifiedId, entry } = skill;
  return { id, qualifiedId, path: entry.path, foundBy, held: holdReason(job, skill) };
}

function proposeNew(job: Job, draft: Draft, id: string, duplicate?: LearnDuplicate): Proposed {
  const { lesson, source, evidence } = draft;
  const files = newFiles(job.folder, id, lesson, source);
  refuseInvalid(id, files[0]);
  const findings = auditProposal(job, id, files, true);
  const diagnostics = duplicate ? [] : namesakeWarnings(job.library, id);
  const details = { files, duplicate, touchesHandEdits: false, findings, diagnostics };
  return { draft, proposal: { id, draft: draftId(draft), source, evidence, ...details } };
}

/** What stands in the way of a new skill: its folder, or a skill of that id which cannot be read. */
export function obstacleTo({ folder, library, options }: Job, id: string): string | undefined {
  const refused = library.scans.flatMap((scan) => scan.refused).filter((skill) => skill.id === id);
  const taken = [join(folder, id), join(folder, `${id}.md`)].find(lstatIfExists);
  return taken ?? (options.as === undefined ? refused[0]?.path : undefined);
}

function dropsLines(before: string, after: string): boolean {
  const kept = new Set(after.split("\n"));
  return before.split("\n").some((line) => line.trim() !== "" && !kept.has(line));
}

function proposeEdit(job: Job, draft: Draft, found: Duplicate, before: string): Proposed {
  const { skill } = found;
  const { source, evidence, lesson } = draft;
  const duplicate = describe(job, found);
  const edited = editedFiles(skill, before, { ...lesson, ...draft.merge?.text });
  const isWritten = !duplicate.held && edited[0].text !== before;
  const files = isWritten ? withNewMark(skill, edited, source) : edited;
  refuseInvalid(skill.id, files[0], skill);
  const findings = auditProposal(job, skill.id, files, false);
  const patch = files
    .filter((file) => file.text !== file.before)
    .map((file) => unifiedDiff(basename(file.path), file.before ?? "", file.text))
    .join("");

  const touchesHandEdits = isWritten && isEditedByHand(skill) && dropsLines(before, edited[0].text);
  const diagnostics: Diagnostic[] = [];
  if (touchesHandEdits) {
    const hint = "Check the lines that it takes out. To keep `learn` off a skill, delete its x-kitbag-generated line.";
    diagnostics.push(warning("SKILL_EDITED", `${skill.id} has hand edits, which this edit may undo`, { hint }));
  }
  const details = { files, duplicate, patch, touchesHandEdits, findings, diagnostics };
  return { draft, proposal: { id: skill.id, draft: draftId(draft), source, evidence, ...details } };
}

function outdated(message: string): UserError {
  const hint = "Run `kitbag learn` again, or save the draft as a new skill with --as <id>.";
  return new UserError("DRAFT_OUTDATED", message, { hint });
}

/** Whether the draft says what is to become of this skill, without another question. */
function isSettled({ lesson, merge }: Draft, { skill }: Duplicate, { text }: SkillFile): boolean {
  return merge?.into === skill.hash || revisedText(text, merge?.text ?? lesson) === text;
}

/** Decides between a new skill and an edit, and writes nothing. Only with an `inquiry` can a model be asked to merge. */
export async function propose(job: Job, draft: Draft, inquiry?: Inquiry): Promise<Proposed> {
  const { options, workspace } = job;
  const { name } = draft.lesson;
  if (options.as !== undefined) return proposeNew(job, draft, options.as);
  const found = (await findDuplicates(job, draft)).find(({ skill }) => !draft.differsFrom?.includes(skill.hash));
  if (!found && !inquiry && draft.merge) throw outdated("The skill that the draft edits is gone");
  if (!found) return proposeNew(job, draft, name);

  const { skill, foundBy } = found;
  const file = rereadSkillFile(skill.entry, workspace.settings);
  const isSame = unlessBroken(() => revisedText(file.text, draft.lesson)) === file.text;
  if (isSame) return proposeEdit(job, { ...draft, merge: undefined }, found, file.text);
  // An untrusted repository's text goes to no model.
  if (!skill.trusted || !file.document || skill.instructionBytes > MOST_BYTES_MERGED) {
    const duplicate = describe(job, found);
    return proposeNew(job, draft, name, { ...duplicate, held: duplicate.held ?? "too-long" });
  }

  if (isSettled(draft, found, file)) return proposeEdit(job, draft, found, file.text);
  if (!inquiry) throw outdated(`${skill.qualifiedId} has appeared or changed since the draft was shown`);
  const text = await askToMerge(job, inquiry, skill, file, draft.lesson, foundBy !== "id");
  if (text) return proposeEdit(job, { ...draft, merge: { into: skill.hash, text } }, found, file.text);
  return propose(job, { ...draft, merge: undefined, differsFrom: [...(draft.differsFrom ?? []), skill.hash] }, inquiry);
}
