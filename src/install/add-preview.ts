import { publicUrl } from "../base/credentials.js";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { compareText, nameSome, oneLine } from "../base/text.js";
import type { Host } from "../hosts/host.js";
import { scopedId } from "../library/precedence.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { Clone } from "../packages/clone.js";
import { NOT_CARRIED_CODE } from "../plugins/not-carried.js";
import { forecastListings } from "../prepare/forecast.js";
import type { Target } from "../prepare/target.js";
import { scriptsOf } from "../skill/skill.js";
import type { AddRequest } from "./add-request.js";
import { aliasTaken, noSuchSkill, ownId } from "./aliases.js";
import { auditPackage } from "./audit-package.js";
import { type Clash, findClashes, namingOf } from "./clashes.js";
import { type Inspection, inspectPackage } from "./inspect.js";
import { previewHook, previewServer } from "./part-preview.js";
import type { PackagePreview } from "./types.js";
import { uncommittedWarning } from "./uncommitted.js";

function refuseUseless({ name, spec, chosen = [] }: AddRequest, inspection: Inspection): void {
  const { skills, twins, hooks, servers, diagnostics } = inspection;
  const missing = diagnostics.find(({ code }) => code === "PACKAGE_SKILL_MISSING");
  if (missing) throw new UserError(missing.code, missing.message, missing);
  const ids = [...skills, ...twins].map(ownId);
  const reasons = diagnostics.map(
    ({ path, line, message }) => `${[path, line].filter(Boolean).join(":") || name}: ${message}`,
  );
  const hint = reasons.length > 0 ? nameSome(reasons, 3) : "A skill is a committed folder that holds a SKILL.md.";
  if (ids.length + hooks.length + servers.length === 0) {
    const place = `${spec.url}${spec.path ? `, under ${spec.path}` : ""}`;
    throw new UserError("NO_SKILLS", `There is no usable skill${spec.skills ? "" : ", hook or server"} in ${place}`, {
      hint,
    });
  }
  const unusable = chosen.find((id) => !ids.includes(id));
  if (unusable === undefined) return;
  throw new UserError("PACKAGE_SKILL_MISSING", `Package ${name} has no usable skill "${unusable}"`, {
    hint: didYouMean(unusable, ids) ?? hint,
  });
}

function refuseBadAliases(
  { name, newAliases = {} }: AddRequest,
  { skills, twins }: Inspection,
  clashes: Clash[],
): void {
  const all = [...skills, ...twins];
  for (const [id, alias] of Object.entries(newAliases)) {
    if (!all.some((skill) => ownId(skill) === id)) throw noSuchSkill(name, id, all);
    const sibling = all.find((skill) => skill.id === alias && ownId(skill) !== id);
    if (sibling) throw aliasTaken(alias, `@${name}/${ownId(sibling)}`);
    const clash = alias !== id && clashes.find(({ skill }) => skill.id === alias);
    if (clash) throw aliasTaken(alias, clash.holder.qualifiedId);
  }
}

function credentialsWarning({ fetchUrl }: AddRequest): Diagnostic | undefined {
  if (publicUrl(fetchUrl) === fetchUrl) return undefined;
  const hint = "Later fetches need them from a git credential helper.";
  return warning("CREDENTIALS_NOT_SAVED", "The credentials in the URL were used once, and are not saved", { hint });
}

/** Everything that the user must see before accepting. Throws if there would be nothing to accept. */
export async function previewPackage(
  library: ResolvedLibrary,
  request: AddRequest,
  clone: Clone,
  { target, hosts, pins }: { target: Target; hosts: Host[]; pins: string[] },
): Promise<{ preview: PackagePreview; clashes: Clash[] }> {
  const global = target.scope === "global";
  const { name, spec } = request;
  const origin = { name, url: spec.url, commit: clone.commit, global };
  const inspection = await inspectPackage(library.workspace, origin, clone.folder, spec);
  const uncommitted = await uncommittedWarning(library.workspace, request, clone, inspection);
  const diagnostics = [uncommitted, ...inspection.diagnostics, credentialsWarning(request)].filter(
    (found) => found !== undefined,
  );
  refuseUseless(request, { ...inspection, diagnostics });
  const clashes = findClashes(library, origin, inspection.skills);
  refuseBadAliases(request, inspection, clashes);

  const skills = inspection.skills.map((skill) => ({
    id: skill.id,
    description: oneLine(skill.header.description),
    scripts: scriptsOf(skill.resources).map(({ path }) => path),
    hooks: skill.hooks,
    ...namingOf(skill, clashes),
  }));
  const outranked = new Set(clashes.flatMap(({ skill, keepsId }) => (keepsId ? [skill.id] : [])));
  const winners = inspection.skills
    .filter(({ id }) => !outranked.has(id))
    .map((skill) => ({ ...skill, qualifiedId: scopedId(skill), trusted: true }))
    .sort((a, b) => compareText(a.id, b.id));
  const preview = {
    ...origin,
    ref: spec.ref,
    path: spec.path,
    hosts: hosts.map(({ id }) => id),
    costs: await forecastListings(library, target, hosts, { skills: winners, pins }),
    skills: skills.sort((a, b) => compareText(a.id, b.id)),
    hooks: inspection.hooks.map(previewHook),
    servers: inspection.servers.map(previewServer),
    notCarried: inspection.notCarried,
    findings: await auditPackage(library, inspection),
    diagnostics: diagnostics.filter(({ code }) => code !== NOT_CARRIED_CODE),
  };
  return { preview, clashes };
}
