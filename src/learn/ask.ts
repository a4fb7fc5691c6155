// The two questions that `learn` puts to a model.

import { oneLine } from "../base/text.js";
import { askWithRetry, unusable } from "../launch/agent-retry.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { SkillFile } from "../skill/skill-file.js";
import { refuseInvalid } from "./check.js";
import type { Inquiry } from "./conversation.js";
import type { Draft } from "./draft.js";
import { besideBuiltIns, libraryListing } from "./duplicate.js";
import { foundEvidence } from "./evidence.js";
import { editedFiles, newFiles } from "./files.js";
import type { Job } from "./job.js";
import { findingPrompt, mergingPrompt } from "./prompts.js";
import { type Lesson, readFinding, readMerge } from "./reply.js";
import { keepingLinesOf } from "./scrub.js";

function ask<T>(
  { workspace, options }: Job,
  { agent, scrub }: Inquiry,
  prompt: string,
  read: (reply: string) => T,
): Promise<T> {
  const { timeoutSeconds, signal } = options;
  workspace.onProgress?.(`Asking ${agent.host}`);
  const onRetry = (): void => workspace.onProgress?.(`Asking ${agent.host} again`);
  return askWithRetry(agent, { prompt, access: "none", timeoutSeconds, signal }, { read, redact: scrub, onRetry });
}

export function askToFind(job: Job, inquiry: Inquiry): Promise<Draft | { reason?: string }> {
  const { library, scope, folder } = job;
  const { digest, source, hint, question, scrub } = inquiry;
  const prompt = findingPrompt({ digest, hint, scope, library: scrub(libraryListing(library, source)) });
  return ask(job, inquiry, prompt, (reply) => {
    const finding = readFinding(reply, scrub);
    if (!finding.lesson) return { reason: finding.reason };
    const { quotations, duplicates } = finding;
    const lesson = { ...finding.lesson, name: besideBuiltIns(job, finding.lesson.name) };
    // One quotation will do, if it occurs twice.
    const wanted = quotations.length === 1 ? [...quotations, ...quotations] : quotations;
    const evidence = foundEvidence(wanted, digest).map(scrub);
    if (quotations.length > 0 && evidence.length < 2)
      throw unusable("Its evidence does not show two occurrences: fewer than two quotations are in the conversation");
    refuseInvalid(lesson.name, newFiles(folder, lesson.name, lesson, source)[0]);
    return { source, question, lesson, evidence, duplicates };
  });
}

/** Undefined if the model finds them to be different procedures. */
export function askToMerge(
  job: Job,
  inquiry: Inquiry,
  skill: LibrarySkill,
  { manifest, text }: SkillFile,
  lesson: Lesson,
  mayDiffer: boolean,
): Promise<Pick<Lesson, "description" | "body"> | undefined> {
  const { scrub } = inquiry;
  const [description, body] = [oneLine(manifest.description), manifest.instructions];
  const prompt = mergingPrompt({ description: scrub(description), body: scrub(body) }, lesson, mayDiffer);
  return ask(job, inquiry, prompt, (reply) => {
    const merged = readMerge(reply, keepingLinesOf(`${description}\n${body}`, scrub));
    if (!merged && !mayDiffer) throw unusable("The two must be merged");
    if (merged) refuseInvalid(skill.id, editedFiles(skill, text, { ...lesson, ...merged })[0], skill);
    return merged;
  });
}
