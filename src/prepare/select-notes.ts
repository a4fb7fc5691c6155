import { basename, delimiter, dirname } from "node:path";
import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { type Environment, findOnPath } from "../base/environment.js";
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { nameSome } from "../base/text.js";
import { bundleFolder, type LibrarySkill } from "../library/library-skill.js";
import { TRUST_HINT, trustJudge } from "../library/trust.js";
import { OWN_ID, OWN_SOURCE } from "./own-parts.js";
import type { Plan } from "./plan.js";
import type { Selected } from "./select.js";
import type { DeliveredSkill, HostDelivery } from "./types.js";

function deliveredAs(form: DeliveredSkill["form"], { selection }: Selected, plan: Plan): LibrarySkill[] {
  const ids = new Set(
    plan.hosts.flatMap(({ skills }) => skills.flatMap((skill) => (skill.form === form ? [skill.id] : []))),
  );
  return selection.skills.filter(({ id }) => ids.has(id));
}

const idsOf = (skills: LibrarySkill[]): string => nameSome(skills.map(({ id }) => id));

function heldBack({ library }: Selected, { withheld }: Plan): Diagnostic[] {
  if (withheld.length === 0) return [];
  const reason = library.repositoryTrusted
    ? "they have new scripts or take over an id"
    : "this repository is not trusted";
  return [
    errorDiagnostic("HELD_BACK", `Skills were held back, as ${reason}: ${idsOf(withheld)}`, { hint: TRUST_HINT }),
  ];
}

function leftAlone(_selected: Selected, { unasked }: Plan): Diagnostic[] {
  const message = `Nothing says what is wanted of a catalog, so what it brought earlier stays as it is: ${nameSome(unasked)}`;
  const hint =
    "Repeat the flags that brought it, or put `catalogs`, `root` or `select` in the settings. --without-defaults removes it.";
  return unasked.length > 0 ? [warning("SELECTION_MISSING", message, { hint })] : [];
}

function pathWarnings(selected: Selected, plan: Plan): Diagnostic[] {
  const stubs = deliveredAs("stub", selected, plan);
  // Built-ins are on demand without anyone asking, even where all that leads to kitbag is turned off.
  const isAdded = (id: string): boolean => selected.library.byName.get(id)?.source.layer !== "builtin";
  const leadsToKitbag = ({ gateway, onDemand, hooks, servers }: HostDelivery): boolean =>
    gateway || onDemand.some(isAdded) || [...hooks, ...servers].some(({ source }) => source === OWN_SOURCE);
  const cutOff = [
    ...(plan.hosts.some(leadsToKitbag) ? ["load skills on demand"] : []),
    ...(stubs.length > 0 ? [`load ${idsOf(stubs)}`] : []),
  ];
  if (cutOff.length === 0 || isOnHostsPath(selected.library.workspace.env)) return [];
  const message = `kitbag is not on PATH, so hosts cannot ${cutOff.join(", nor ")}`;
  return [
    warning("KITBAG_NOT_ON_PATH", message, {
      hint: "Install it globally, as its README shows, and put npm's bin folder on PATH.",
    }),
  ];
}

/** npx and npm scripts put a node_modules/.bin on PATH for their own run only. */
function isOnHostsPath(env: Environment): boolean {
  const lasting = (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter((folder) => basename(dirname(folder)) !== "node_modules");
  return findOnPath("kitbag", { ...env, PATH: lasting.join(delimiter) }) !== undefined;
}

/** A stub calls `kitbag load` in the host's session, where this run's flags are gone. */
function stubWarnings(selected: Selected, plan: Plan): Diagnostic[] {
  const { flag, variable } = selected.library.workspace.namedCatalog;
  const listed = deliveredAs("stub", selected, plan).filter(({ source }) => source.catalog);
  if (listed.length === 0 || flag === undefined || flag === variable) return [];
  const message = `These skills load through kitbag, which must find their catalog without --config: ${idsOf(listed)}`;
  const hint = `Unless it is the repository's or your personal one, set AIR_CONFIG to ${flag} for the host.`;
  return [warning("CATALOG_NEEDED_TO_LOAD", message, { hint })];
}

/** Trust for one run is gone too. */
function passingTrustWarnings({ library: { workspace, requests } }: Selected, plan: Plan): Diagnostic[] {
  const isAtStake = plan.target.scope === "project" && plan.hosts.some(({ onDemand }) => onDemand.length > 0);
  if (!isAtStake || !workspace.trustedForThisRun) return [];
  const { judge } = trustJudge({ ...workspace, trustedForThisRun: false });
  if (requests.every((request) => judge(request).accepted)) return [];
  const message = "This repository is trusted for this run only, so its on-demand skills will be missing or untrusted";
  const hint = "Run `kitbag trust`, or set KITBAG_TRUST=1 for the host, or pass --all.";
  return [warning("TRUST_NEEDED_TO_LOAD", message, { hint })];
}

/** A project's files cannot depend on the operator's skills, so the gateway cannot give way to one of those. */
function gatewayWarnings({ library }: Selected, plan: Plan): Diagnostic[] {
  const rival = library.byName.get(OWN_ID);
  if (!rival || !plan.hosts.some(({ gateway }) => gateway)) return [];
  const message = `The gateway skill has the name of ${rival.qualifiedId}, and a host may offer only one of the two`;
  const hint = `Rename yours, or turn gateway.skill off. \`kitbag load ${OWN_ID}\` always gives yours.`;
  return [warning("HOST_PICKS_OTHER", message, { hint })];
}

/** kitbag adds nothing to a source, so a host that reads one where it lies goes without its references. */
function missingReferenceWarnings(selected: Selected, plan: Plan): Diagnostic[] {
  return deliveredAs("in-place", selected, plan).flatMap((skill) => {
    const absent = [...(skill.entry.elsewhere?.keys() ?? [])].filter(
      (path) => !lstatIfExists(`${bundleFolder(skill)}/${path}`),
    );
    const message = `A host reads ${skill.id} in place, without ${nameSome(absent)}`;
    const hint = "Move the skill out of the host's folder, to have a whole copy delivered.";
    return absent.length > 0 ? [warning("REFERENCES_NOT_COPIED", message, { path: skill.entry.path, hint })] : [];
  });
}

function stillListedWarnings(selected: Selected, plan: Plan): Diagnostic[] {
  const { native } = selected.selection;
  const mayBeListed = new Set(native && [...native.always, ...native.ifRoom]);
  const listed = native ? deliveredAs("in-place", selected, plan).filter((skill) => !mayBeListed.has(skill)) : [];
  const message = `These are meant to be on demand, but a host lists them where they lie: ${idsOf(listed)}`;
  const hint = plan.target.scope === "global" ? "`kitbag stow` moves them." : "Move them to .kitbag/skills.";
  return listed.length > 0 ? [warning("LISTED_IN_PLACE", message, { hint })] : [];
}

/** The plan speaks of a double only in a folder that it delivers to. */
function doubleWarnings({ doubles, selection }: Selected, plan: Plan): Diagnostic[] {
  const winners = new Map(selection.skills.map((skill) => [skill.id, skill]));
  return doubles.flatMap(({ id, entry, hash }) => {
    const winner = winners.get(id);
    if (!winner || winner.hash === hash || winner.entry.file === entry.file) return [];
    if (plan.swept.folders.includes(realLocation(dirname(entry.path)))) return [];
    const message = `${winner.qualifiedId} is selected, and differs from this skill of the same id`;
    const hint = "If it is an old copy, delete it. If it is yours, rename it or move it to .kitbag/skills.";
    return [warning("SKILL_SHADOWED", message, { path: entry.path, hint })];
  });
}

/** A link to a skills folder that is about to be made needs no mending. */
function isAboutLinkToFill({ code, path }: Diagnostic, plan: Plan): boolean {
  const leadsTo = code === "LINK_BROKEN" && path && unlessBroken(() => realLocation(path));
  return plan.swept.folders.some((folder) => folder === leadsTo);
}

const NOTES = [
  heldBack,
  leftAlone,
  pathWarnings,
  stubWarnings,
  passingTrustWarnings,
  gatewayWarnings,
  missingReferenceWarnings,
  stillListedWarnings,
  doubleWarnings,
];

/** What there is to say about a selection, now that it is known where each skill goes. */
export function selectionNotes(selected: Selected, plan: Plan): Diagnostic[] {
  return [
    ...selected.selection.diagnostics.filter((diagnostic) => !isAboutLinkToFill(diagnostic, plan)),
    ...NOTES.flatMap((notes) => notes(selected, plan)),
  ];
}
