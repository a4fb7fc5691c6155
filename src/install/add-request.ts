import { isAbsolute, posix } from "node:path";
import { UsageError, UserError } from "../base/errors.js";
import { isInside, portableRelative } from "../base/paths.js";
import { slugify } from "../base/text.js";
import { isPackageName, PACKAGE_NAME_RULE } from "../config/package-rules.js";
import type { PackageSpec } from "../config/settings.js";
import type { Workspace } from "../config/workspace.js";
import { locationOf, splitRefAndPath } from "../packages/clone.js";
import { readGlobalPackages } from "../packages/global-packages.js";
import { readProjectPackages } from "../packages/project-packages.js";
import { checkRef, defaultNames, isLocalPath, isSameRepository, parseSource } from "../packages/source.js";
import { type Aliases, checkAliasForms, joinAliases } from "./aliases.js";
import type { AddOptions } from "./types.js";

interface KnownPackage {
  name: string;
  spec: Partial<PackageSpec>;
  commit?: string;
}

/** What `add` was asked for, settled against the packages that are there already. */
export interface AddRequest {
  name: string;
  spec: PackageSpec;
  fetchUrl: string;
  /** The ids that were named this time, each of which must exist. */
  chosen?: string[];
  /** The aliases that were given this time, each of which must name a skill and be free. */
  newAliases?: Aliases;
  /** The commit in use, when this is a package that is being added again. Only `update` moves it. */
  commit?: string;
}

export async function knownPackages(workspace: Workspace, global: boolean | undefined): Promise<KnownPackage[]> {
  if (global) return (await readGlobalPackages(workspace)).map(({ name, commit, ...spec }) => ({ name, spec, commit }));
  return readProjectPackages(workspace).map(({ name, spec, pin }) => ({ name, spec, commit: pin?.commit }));
}

export function isSameSource(workspace: Workspace, a: Partial<PackageSpec>, b: PackageSpec): boolean {
  return (
    a.url !== undefined &&
    a.path === b.path &&
    isSameRepository(locationOf(workspace, a.url), locationOf(workspace, b.url))
  );
}

export function nameTaken(name: string): UserError {
  return new UserError("NAME_TAKEN", `Another package is named ${name}`, {
    hint: "Choose a name with --name, or remove the other first.",
  });
}

export function otherRef(name: string): UserError {
  return new UserError("REF_DIFFERS", `Package ${name} is there already, and follows another ref`, {
    hint: "Remove it first, or keep both with --name.",
  });
}

/** Adding never takes a skill away. No list means all of them. */
export function joinSkills(present: string[] | undefined, added: string[] | undefined): string[] | undefined {
  return present && added && [...new Set([...present, ...added])];
}

export function withAliases(request: AddRequest, aliases: Aliases): AddRequest {
  const spec = { ...request.spec, aliases: joinAliases(request.spec.aliases, aliases) };
  return { ...request, spec, newAliases: { ...request.newAliases, ...aliases } };
}

function freeName(known: KnownPackage[], location: string, path: string | undefined): string {
  const names = defaultNames(location);
  const candidates = [...names, ...(path ? names.map((name) => `${name}-${slugify(posix.basename(path))}`) : [])];
  const free = candidates.find(
    (name) => isPackageName(name) && !known.some((other) => other.name.toLowerCase() === name.toLowerCase()),
  );
  if (free) return free;
  throw names[0]
    ? nameTaken(names[0])
    : new UsageError("NAME_INVALID", "The source suggests no name", { hint: "Give one with --name." });
}

export async function settleRequest(workspace: Workspace, typed: string, options: AddOptions): Promise<AddRequest> {
  if (options.name !== undefined && !isPackageName(options.name)) {
    throw new UsageError("NAME_INVALID", `"${options.name}" cannot name a package`, {
      hint: `The rule: ${PACKAGE_NAME_RULE}.`,
    });
  }
  const newAliases = options.aliases;
  checkAliasForms(newAliases);
  const typedRef = options.ref === undefined ? undefined : checkRef(options.ref);
  const source = parseSource(typed, { cwd: workspace.cwd, home: workspace.folders.home });
  const inUrl = source.refAndPath ? await splitRefAndPath(workspace, source.fetchUrl, source.refAndPath) : undefined;
  // A path typed as relative stays so, to hold in a teammate's checkout too.
  const { root } = workspace.project;
  const staysRelative =
    isLocalPath(source.url) &&
    !options.global &&
    (isInside(root, source.url) || !(isAbsolute(typed) || typed.startsWith("~")));
  const url = staysRelative ? portableRelative(root, source.url).replace(/^(?!\.\.(\/|$))/, "./") : source.url;
  const spec: PackageSpec = { url, ref: typedRef ?? inUrl?.ref, path: source.path ?? inUrl?.path };

  const known = await knownPackages(workspace, options.global);
  const same = known.find(({ name, spec: other }) =>
    options.name === undefined
      ? isSameSource(workspace, other, spec)
      : name.toLowerCase() === options.name.toLowerCase(),
  );
  const aliases = joinAliases(same?.spec.aliases, newAliases);
  // A skill may be chosen by its alias, but the settings hold the package's own ids.
  const ownIds = new Map(Object.entries(aliases ?? {}).map(([id, alias]) => [alias, id]));
  const ownIdOf = (id: string): string => (Object.hasOwn(aliases ?? {}, id) ? id : (ownIds.get(id) ?? id));
  const chosen = options.skills?.length ? [...new Set(options.skills.map(ownIdOf))] : undefined;
  if (!same) {
    const name = options.name ?? freeName(known, source.url, spec.path);
    return { name, spec: { ...spec, skills: chosen, aliases }, fetchUrl: source.fetchUrl, chosen, newAliases };
  }

  const ref = spec.ref ?? same.spec.ref;
  if (!isSameSource(workspace, same.spec, spec)) throw nameTaken(same.name);
  if (options.global && ref !== same.spec.ref) throw otherRef(same.name);
  const skills = joinSkills(same.spec.skills, chosen);
  const commit = ref === same.spec.ref ? same.commit : undefined;
  return {
    name: same.name,
    spec: { ...spec, url: same.spec.url ?? url, ref, skills, aliases },
    fetchUrl: source.fetchUrl,
    chosen,
    newAliases,
    commit,
  };
}
