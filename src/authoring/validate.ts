import { basename, dirname } from "node:path";
import { type Diagnostic, errorDiagnostic, hasErrors } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { count, oneLine } from "../base/text.js";
import type { ArtifactKind } from "../catalog/catalog.js";
import { STRICT_LIMITS, STRICT_LISTING_BYTES } from "../config/settings.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { resolveStack } from "../disclosure/stack.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { rank } from "../library/precedence.js";
import { type ResolvedLibrary, resolveLibrary, withAllEnabled } from "../library/resolve.js";
import { allDiagnostics } from "../library/scan.js";
import { scriptProblems } from "../scripts/check.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { parseDocument } from "../skill/front-matter.js";
import { refuseOverLimit } from "../skill/limits.js";
import { readSkill, rereadSkillFile } from "../skill/read-skill.js";
import type { SkillFile } from "../skill/skill-file.js";
import { alikeDescriptions } from "./alike-check.js";
import { checkCatalog } from "./check-catalog.js";
import { brokenLinks } from "./link-check.js";
import { specProblems } from "./spec-check.js";
import { catalogToValidate } from "./validate-catalog-scope.js";
import { scansToValidate, scansWithCatalog } from "./validate-scope.js";

export interface ValidateOptions extends WorkspaceOptions {
  /**
   * A skill, a folder of skills, a catalog, a part of one, or an id. Default: the project's skills and catalog or, if
   * it has neither, the operator's skills.
   */
  path?: string;
  /** Also applies the Agent Skills specification and the strict limits, and makes errors of what breaks AIR's schemas. */
  strict?: boolean;
}

export interface ValidateResult {
  /** False if any diagnostic is an error. */
  valid: boolean;
  skills: { id: string; path: string; valid: boolean }[];
  /** A catalog's other entries. `path` is the body or, for one without, the index. */
  artifacts: { kind: Exclude<ArtifactKind, "skills">; id: string; path: string; valid: boolean }[];
  diagnostics: Diagnostic[];
}

function strictLimitProblems({ entry, header }: LibrarySkill): Diagnostic[] {
  const problems = readSkill(entry, STRICT_LIMITS).diagnostics.filter(({ severity }) => severity === "error");
  const most = STRICT_LIMITS["limits.instructionBytes"];
  if ((header.contextBudgetBytes ?? 0) <= most) return problems;
  const message = `context-budget-bytes is over the strict limit of ${count(most, "byte")}`;
  return [...problems, errorDiagnostic("LIMIT_EXCEEDED", message, { hint: "Lower it." })];
}

function specProblemsOf({ id, entry }: LibrarySkill, { text }: SkillFile): Diagnostic[] {
  if (entry.form === "bundle" && basename(entry.file) === SKILL_FILE) {
    return specProblems(id, text, parseDocument(text, "typed"));
  }
  const hint = "`kitbag export` writes one.";
  return [errorDiagnostic("SPEC_LAYOUT", `The spec wants a folder that holds a ${SKILL_FILE}`, { hint })];
}

function checkSkill(library: ResolvedLibrary, skill: LibrarySkill, strict: boolean): Diagnostic[] {
  // Lists of lists: a file can have more faults than a call can take arguments.
  const problems: Diagnostic[][] = [];
  try {
    const file = rereadSkillFile(skill.entry, library.workspace.settings);
    const resources = skill.resources.map(({ path }) => path);
    if (file.document) problems.push(brokenLinks(file.document, dirname(skill.entry.file), resources));
    problems.push(scriptProblems(skill, library.workspace.env));
    if (strict) problems.push(strictLimitProblems(skill), specProblemsOf(skill, file));
    const stack = skill.header.dependencies.length > 0 ? resolveStack(library, skill) : [];
    const stackBytes = stack.reduce((sum, opened) => sum + opened.skill.instructionBytes, 0);
    if (strict) refuseOverLimit(STRICT_LIMITS, "limits.stackBytes", `${skill.id} with its dependencies`, stackBytes);
  } catch (error) {
    problems.push([toDiagnostic(error)]);
  }
  return problems.flat().map((problem) => ({ ...problem, path: problem.path ?? skill.entry.file }));
}

function listingProblems(skills: LibrarySkill[]): Diagnostic[] {
  const listed = skills.filter(({ header }) => header.implicitActivation);
  const bytes = Buffer.byteLength(listed.map(({ id, header }) => `- ${id}: ${oneLine(header.description)}\n`).join(""));
  if (bytes <= STRICT_LISTING_BYTES) return [];
  const message = `Listing these skills takes ${count(bytes, "byte")}, over the strict limit of ${count(STRICT_LISTING_BYTES, "byte")}`;
  return [
    errorDiagnostic("LISTING_TOO_LARGE", message, { hint: "Shorten the descriptions, or split the collection." }),
  ];
}

/**
 * Checks that skills load, that their Markdown scripts parse and that their links and dependencies lead somewhere; and
 * that a catalog resolves and its hooks and servers could run. Rejects if it finds neither a skill nor a catalog.
 */
export async function validate(options: ValidateOptions = {}): Promise<ValidateResult> {
  const strict = options.strict === true;
  const workspace = openWorkspace(options);
  const visible = withAllEnabled(await resolveLibrary(workspace));
  const scope = await catalogToValidate(visible, options.path);
  const catalog = scope && (await checkCatalog(scope, workspace.settings, strict));
  const scans = scope
    ? await scansWithCatalog(visible, options.path, scope)
    : await scansToValidate(visible, options.path);
  const own = rank(scans.flatMap(({ skills }) => skills).map((skill) => ({ skill, trusted: true })));
  const refused = scans.flatMap((scan) => scan.refused);
  if (!scope && own.all.length + refused.length === 0) {
    throw new UserError("NO_SKILLS", "There is no skill or catalog to validate", {
      path: options.path ?? workspace.project.root,
      hint:
        scans.flatMap(allDiagnostics)[0]?.message ??
        "A skill is a folder that holds a SKILL.md and is not a delivered copy; `kitbag new <id>` starts one.",
    });
  }

  // Dependencies are looked for among the skills being checked first, then in the library. Trust is no fault
  // of a skill's.
  const others = [...visible.byName].map(([name, skill]) => [name, { ...skill, trusted: true }] as const);
  const library = { ...visible, all: [...own.all, ...visible.all], byName: new Map([...others, ...own.byName]), scans };
  const checked = own.all.map((skill) => ({ skill, problems: checkSkill(library, skill, strict) }));
  const entries = catalog?.items ?? [];
  const faulty = new Set(
    entries.flatMap(({ kind, item, problems }) => (kind === "skills" && hasErrors(problems) ? item.id : [])),
  );
  const diagnostics = [
    ...workspace.diagnostics,
    ...visible.catalogs.diagnostics,
    ...(catalog?.diagnostics ?? []),
    ...entries.flatMap(({ problems }) => problems),
    ...scans.flatMap(allDiagnostics),
    ...own.diagnostics,
    ...checked.flatMap(({ problems }) => problems),
    ...alikeDescriptions(own.skills, visible.skills),
    ...(strict ? listingProblems(own.skills) : []),
  ];
  const skills = [
    ...checked.map(({ skill, problems }) => ({
      id: skill.id,
      path: skill.entry.path,
      valid: !hasErrors([...skill.diagnostics, ...problems]) && !(skill.source.catalog && faulty.has(skill.id)),
    })),
    ...refused.map(({ id, path }) => ({ id, path, valid: false })),
  ];
  const artifacts = entries.flatMap(({ kind, item, problems }) =>
    kind === "skills" ? [] : [{ kind, id: item.id, path: item.body ?? item.index, valid: !hasErrors(problems) }],
  );
  return { valid: !hasErrors(diagnostics), skills, artifacts, diagnostics };
}
