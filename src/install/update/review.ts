import type { Diagnostic } from "../../base/diagnostics.js";
import { UserError } from "../../base/errors.js";
import { openWorkspace } from "../../config/workspace.js";
import { resolveLibrary } from "../../library/resolve.js";
import type { Clone } from "../../packages/clone.js";
import { descendsFrom, historyRewritten, withEarlier } from "../../packages/history.js";
import type { Aliases } from "../aliases.js";
import { newFindings } from "../audit-package.js";
import { aliasesFor, type Clash, findClashes } from "../clashes.js";
import { membershipWarnings } from "./catalog-changes.js";
import { versionDiff } from "./diff.js";
import { partChanges } from "./part-changes.js";
import { skillChanges } from "./skill-changes.js";
import type { UpdateOptions, UpdatePreview } from "./types.js";
import type { Updatable, Version } from "./updatable.js";

export interface Review {
  preview: UpdatePreview;
  /** False when nothing that the user takes would change. */
  needsAnswer: boolean;
  /** Those that come with the update, so that no other package loses an id. */
  aliases?: Aliases;
  /** Of the new skills. */
  clashes: Clash[];
  diff(): string;
}

const EMPTY_VERSION: Version = {
  skills: [],
  hooks: [],
  servers: [],
  notCarried: [],
  diagnostics: [],
  audit: async () => [],
};

/** An old version that cannot be read may be what the update mends. Then all of the new one is shown as new. */
async function readOld(updatable: Updatable, folder: string | undefined): Promise<Version> {
  if (folder === undefined) return EMPTY_VERSION;
  return updatable.read(folder).catch((error) => {
    if (error instanceof UserError) return EMPTY_VERSION;
    throw error;
  });
}

/** Commit against commit: the user's edits to a global clone are no change of upstream's. */
async function compare(
  updatable: Updatable,
  clone: Clone,
  before: Version,
  rewritten: boolean,
  options: UpdateOptions,
): Promise<Review> {
  const { name, url, global, commit, part } = updatable;
  const library = await resolveLibrary(openWorkspace({ ...options, global }), global ? "personal" : "everything");
  const oldIds = new Set(before.skills.map(({ id }) => id));
  const clashesOf = ({ skills }: Version): Clash[] =>
    (part ? findClashes(library, updatable, skills) : []).filter(({ skill }) => !oldIds.has(skill.id));

  let after = await updatable.read(clone.folder);
  // The package outranks the other, but the other had the id first.
  const yielding = clashesOf(after).filter(
    ({ holder, keepsId, alias }) => alias && !keepsId && holder.source.package?.global === global,
  );
  const aliases = yielding.length > 0 ? aliasesFor(yielding) : undefined;
  if (aliases) after = await updatable.read(clone.folder, aliases);
  const clashes = clashesOf(after);
  const settled = yielding.map(({ skill, holder, alias = "" }) => ({
    skill: { ...skill, id: alias },
    holder,
    keepsId: true,
  }));

  const keyOf = ({ code, path, message }: Diagnostic): string => JSON.stringify([code, part && path, message]);
  const known = new Set(before.diagnostics.map(keyOf));
  const diagnostics = [
    ...after.diagnostics.filter((diagnostic) => !known.has(keyOf(diagnostic))),
    ...membershipWarnings(before, after),
  ];
  const found = await after.audit(library);
  const changes = {
    findings: found.length > 0 ? newFindings(await before.audit(library), found) : [],
    skills: skillChanges(before.skills, after.skills, [...settled, ...clashes]),
    ...partChanges(before, after),
  };
  const diff = (): string => versionDiff(before, after);
  const preview = { name, url, global, from: commit, to: clone.commit, ...changes, diagnostics };
  return {
    preview: { ...preview, rewritten: rewritten || undefined, diff: options.diff ? diff() : undefined },
    needsAnswer: rewritten || Object.values(changes).flat().length > 0 || (!part && diagnostics.length > 0),
    aliases,
    clashes,
    diff,
  };
}

/** Works out what a fetched commit would change. The review's `diff` works only until `use` ends. */
export async function withReview<T>(
  updatable: Updatable,
  clone: Clone,
  options: UpdateOptions,
  use: (review: Review) => Promise<T>,
): Promise<T> {
  const workspace = openWorkspace(options);
  const rewritten = !(await descendsFrom(workspace, clone, updatable.commit));
  const review = async (folder: string | undefined): Promise<T> =>
    use(await compare(updatable, clone, await readOld(updatable, folder), rewritten, options));
  if (!rewritten) return withEarlier(workspace, clone, updatable.commit, review);
  await updatable.refuseLosingWork?.();
  if (!options.allowRewrite) throw historyRewritten(updatable, clone);
  return updatable.withOwnFiles(review);
}
