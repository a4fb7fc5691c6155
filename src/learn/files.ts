// The files of a new or an edited skill, with their mark.
import { dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { addMark } from "../skill/add-mark.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { contentHash } from "../skill/content-hash.js";
import { parseDocument } from "../skill/front-matter.js";
import { EXAMPLES_FILE, type Resource } from "../skill/manifest.js";
import { manifestFromMarkdown } from "../skill/markdown-skill.js";
import { generatedMark } from "../skill/marks.js";
import type { Draft } from "./draft.js";
import type { Lesson } from "./reply.js";
import { examplesText, newSkillText, revisedText, withMarkValue } from "./skill-text.js";
import type { ProposedFile } from "./types.js";

/** The skill's own file, and its example requests if they change. */
type SkillFiles = [ProposedFile, ...ProposedFile[]];

function examplesFile(folder: string, before: string | undefined, examples: string[]): ProposedFile[] {
  const text = examplesText(before, examples);
  return text === undefined || text === before ? [] : [{ path: join(folder, EXAMPLES_FILE), text, before }];
}

function hashOf(id: string, [{ text }, examples]: SkillFiles, resources: Resource[] = []): string {
  const kept = resources.filter(({ path }) => !examples || path !== EXAMPLES_FILE);
  const written: Resource[] = examples
    ? [{ kind: "other", path: EXAMPLES_FILE, bytes: 0, hash: sha256(examples.text), executable: false }]
    : [];
  return contentHash(manifestFromMarkdown(id, parseDocument(text)).manifest, [...kept, ...written]);
}

export function newFiles(skillsFolder: string, id: string, lesson: Lesson, source: Draft["source"]): SkillFiles {
  const folder = join(skillsFolder, id);
  const own = { path: join(folder, SKILL_FILE), text: newSkillText(id, lesson) };
  const examples = examplesFile(folder, undefined, lesson.examples);
  const mark = generatedMark({ ...source, hash: hashOf(id, [own, ...examples]) });
  return [{ ...own, text: addMark(own.text, "generated", mark) }, ...examples];
}

export const isEditedByHand = ({ generated, hash }: LibrarySkill): boolean => generated?.hash !== hash;

/** `before` is the skill's file. Requests are added only along with a change to that. */
export function editedFiles(skill: LibrarySkill, before: string, lesson: Lesson): SkillFiles {
  const { form, file } = skill.entry;
  const own = { path: file, text: revisedText(before, lesson), before };
  if (own.text === before || form !== "bundle") return [own];
  const path = join(dirname(file), EXAMPLES_FILE);
  // One that is no resource is a link that leaves the bundle.
  const examples = skill.resources.some(({ path }) => path === EXAMPLES_FILE) ? readTextIfExists(path) : undefined;
  return [own, ...examplesFile(dirname(file), examples, lesson.examples)];
}

/** A skill that was edited by hand gets a mark with no hash, so that every later run knows it too. */
export function withNewMark(skill: LibrarySkill, files: SkillFiles, source: Draft["source"]): SkillFiles {
  const [own, ...rest] = files;
  const hash = isEditedByHand(skill) ? undefined : hashOf(skill.id, files, skill.resources);
  const text = withMarkValue(own.text, generatedMark({ ...source, hash }));
  if (text) return [{ ...own, text }, ...rest];
  throw new UserError("FIELD_INVALID", "The generated mark cannot be rewritten where it stands", {
    path: own.path,
    hint: "Put x-kitbag-generated on one line of its own under metadata.",
  });
}
