import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { tryGit } from "../base/git.js";
import { compareText, nameSome, oneLine } from "../base/text.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { type Clone, gitOptions } from "../packages/clone.js";
import { isLocalPath } from "../packages/source.js";
import { scriptsOf } from "../skill/skill.js";
import type { AddRequest } from "./add-request.js";
import { type Inspection, inspectPackage } from "./inspect.js";
import type { PackagePreview } from "./types.js";

function refuseUseless({ spec }: AddRequest, { skills, diagnostics }: Inspection): void {
  const missing = diagnostics.find(({ code }) => code === "PACKAGE_SKILL_MISSING");
  if (missing) throw new UserError(missing.code, missing.message, missing);
  if (skills.length > 0) return;
  const reasons = diagnostics.map(({ path, line, message }) => `${[path, line].filter(Boolean).join(":")}: ${message}`);
  throw new UserError(
    "NO_SKILLS",
    `There is no usable skill in ${spec.url}${spec.path ? `, under ${spec.path}` : ""}`,
    {
      hint: reasons.length > 0 ? nameSome(reasons, 3) : "A skill is a committed folder that holds a SKILL.md.",
    },
  );
}

async function sourceWarnings({ workspace }: ResolvedLibrary, { spec, fetchUrl }: AddRequest): Promise<Diagnostic[]> {
  if (!isLocalPath(fetchUrl)) {
    if (!/^[^/]*\/\/[^/]*@/.test(fetchUrl) || /^[^/]*\/\/[^/]*@/.test(spec.url)) return [];
    const hint = "Later fetches need them from a git credential helper.";
    return [warning("CREDENTIALS_NOT_SAVED", "The credentials in the URL were used once, and are not saved", { hint })];
  }
  // Listing untracked files runs none of the filters that comparing contents could.
  const listed = await tryGit(
    ["ls-files", "--others", "--exclude-standard", "--", `${spec.path ?? "."}/*SKILL.md`],
    gitOptions(workspace, fetchUrl),
  );
  if (!listed.ok || !listed.stdout) return [];
  const message = `Only commits are added, and these are in none: ${nameSome(listed.stdout.split("\n"))}`;
  return [warning("UNCOMMITTED_SKIPPED", message, { path: fetchUrl, hint: "Commit them, then run `kitbag update`." })];
}

/** Everything that the user must see before accepting. Throws if there would be nothing to accept. */
export async function previewPackage(
  library: ResolvedLibrary,
  request: AddRequest,
  clone: Clone,
  { global, hosts }: Pick<PackagePreview, "global" | "hosts">,
): Promise<PackagePreview> {
  const { name, spec } = request;
  const origin = { name, url: spec.url, commit: clone.commit, global };
  const inspection = await inspectPackage(library.workspace, origin, clone.folder, spec);
  refuseUseless(request, inspection);

  const isThisPackage = ({ source }: LibrarySkill): boolean =>
    source.package?.name === name && source.package.global === global;
  const outranksIt = ({ source, trusted }: LibrarySkill): boolean =>
    trusted && source.layer !== "builtin" && (global || !source.package?.global);
  const holders = new Map(library.skills.filter((skill) => !isThisPackage(skill)).map((skill) => [skill.id, skill]));
  const skills = inspection.skills.map(({ id, header, resources, hooks }) => {
    const holder = holders.get(id);
    return {
      id,
      description: oneLine(header.description),
      scripts: scriptsOf(resources).map(({ path }) => path),
      hooks,
      clash: holder && { qualifiedId: holder.qualifiedId, keepsId: outranksIt(holder) },
    };
  });
  return {
    ...origin,
    ref: spec.ref,
    path: spec.path,
    hosts,
    skills: skills.sort((a, b) => compareText(a.id, b.id)),
    diagnostics: [...inspection.diagnostics, ...(await sourceWarnings(library, request))],
  };
}
