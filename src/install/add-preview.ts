import { withoutCredentials } from "../base/credentials.js";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { compareText, nameSome, oneLine } from "../base/text.js";
import type { Host } from "../hosts/host.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { scopedId } from "../library/precedence.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { Source } from "../library/sources.js";
import type { Clone } from "../packages/clone.js";
import { NOT_CARRIED_CODE } from "../plugins/not-carried.js";
import { forecastListings } from "../prepare/forecast.js";
import type { Target } from "../prepare/target.js";
import { scriptsOf } from "../skill/skill.js";
import type { AddRequest } from "./add-request.js";
import { type Inspection, inspectPackage } from "./inspect.js";
import { previewHook, previewServer } from "./part-preview.js";
import type { PackagePreview } from "./types.js";
import { uncommittedWarning } from "./uncommitted.js";

function refuseUseless({ name, spec, chosen = [] }: AddRequest, inspection: Inspection): void {
  const { skills, hooks, servers, diagnostics } = inspection;
  const missing = diagnostics.find(({ code }) => code === "PACKAGE_SKILL_MISSING");
  if (missing) throw new UserError(missing.code, missing.message, missing);
  const ids = skills.map(({ id }) => id);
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

function credentialsWarning({ fetchUrl }: AddRequest): Diagnostic | undefined {
  if (withoutCredentials(fetchUrl) === fetchUrl) return undefined;
  const hint = "Later fetches need them from a git credential helper.";
  return warning("CREDENTIALS_NOT_SAVED", "The credentials in the URL were used once, and are not saved", { hint });
}

/** Everything that the user must see before accepting. Throws if there would be nothing to accept. */
export async function previewPackage(
  library: ResolvedLibrary,
  request: AddRequest,
  clone: Clone,
  { target, hosts, pins }: { target: Target; hosts: Host[]; pins: string[] },
): Promise<PackagePreview> {
  const global = target.scope === "global";
  const { name, spec } = request;
  const origin = { name, url: spec.url, commit: clone.commit, global };
  const inspection = await inspectPackage(library.workspace, origin, clone.folder, spec);
  const uncommitted = await uncommittedWarning(library.workspace, request, clone, inspection);
  const diagnostics = [uncommitted, ...inspection.diagnostics, credentialsWarning(request)].filter(
    (found) => found !== undefined,
  );
  refuseUseless(request, { ...inspection, diagnostics });

  const isThisPackage = (source: Source): boolean => source.package?.name === name && source.package.global === global;
  const sources = library.scans.map(({ source }) => source);
  const ownPlace = sources.findIndex(isThisPackage);
  const outranksIt = ({ source, trusted }: LibrarySkill): boolean =>
    trusted &&
    (ownPlace === -1
      ? source.layer !== "builtin" && (global || !source.package?.global)
      : sources.indexOf(source) < ownPlace);
  const holders = new Map(
    library.skills.filter(({ source }) => !isThisPackage(source)).map((skill) => [skill.id, skill]),
  );
  const skills = inspection.skills.map(({ id, header, resources, hooks }) => {
    const holder = holders.get(id);
    return {
      id,
      description: oneLine(header.description),
      scripts: scriptsOf(resources).map(({ path }) => path),
      hooks,
      clash: holder && { qualifiedId: holder.qualifiedId, keepsId: outranksIt(holder), trusted: holder.trusted },
    };
  });
  const outranked = new Set(skills.flatMap(({ id, clash }) => (clash?.keepsId ? [id] : [])));
  const winners = inspection.skills
    .filter(({ id }) => !outranked.has(id))
    .map((skill) => ({ ...skill, qualifiedId: scopedId(skill), trusted: true }))
    .sort((a, b) => compareText(a.id, b.id));
  return {
    ...origin,
    ref: spec.ref,
    path: spec.path,
    hosts: hosts.map(({ id }) => id),
    costs: await forecastListings(library, target, hosts, { skills: winners, pins }),
    skills: skills.sort((a, b) => compareText(a.id, b.id)),
    hooks: inspection.hooks.map(previewHook),
    servers: inspection.servers.map(previewServer),
    notCarried: inspection.notCarried,
    diagnostics: diagnostics.filter(({ code }) => code !== NOT_CARRIED_CODE),
  };
}
